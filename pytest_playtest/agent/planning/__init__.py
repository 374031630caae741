"""Turns a goal into the next action, by way of what things need and give."""
