"""Replays: a run's recorded input, given to a fresh game to see it again or to check it."""
