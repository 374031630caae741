"""Turns a goal into the next action, from what objects need and give."""
