"""Decides what to do next. Nothing here reads a file or a clock."""
