"""A game's files, and the private copy that is played."""
