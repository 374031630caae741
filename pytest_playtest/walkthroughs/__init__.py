"""Walkthroughs: their steps, their text, and how play is cut into them. None of it runs a game."""
