"""The data types of a walkthrough: its steps, their checks and their recorded input."""
