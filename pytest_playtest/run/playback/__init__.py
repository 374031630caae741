"""Plays the steps of a walkthrough, and says what became of one that failed."""
