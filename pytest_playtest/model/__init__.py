"""Steps, their checks and their recorded input: the types that all users of a walkthrough share."""
