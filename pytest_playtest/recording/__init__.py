"""Cuts a watched play into steps. It touches no game and no file."""
