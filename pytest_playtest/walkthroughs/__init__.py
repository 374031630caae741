"""Reads, writes and stores walkthrough files. Nothing here runs a game."""
