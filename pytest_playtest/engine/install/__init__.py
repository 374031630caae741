"""Finds a Godot, or installs one."""
