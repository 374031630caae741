"""Finds, installs and launches the engine, and talks to the running game."""
