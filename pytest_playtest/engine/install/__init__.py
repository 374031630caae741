"""Finds Godot on this machine, or installs it."""
