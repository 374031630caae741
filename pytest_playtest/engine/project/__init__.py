"""Reads a game's files, and makes the imported private copy that is played."""
