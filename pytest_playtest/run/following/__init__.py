"""Follows a walkthrough with the bot's own skills, in the game as it now is."""
