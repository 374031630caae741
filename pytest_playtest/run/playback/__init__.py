"""Plays the steps of a walkthrough, and explains why a step failed."""
