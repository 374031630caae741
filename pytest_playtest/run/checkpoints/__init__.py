"""Checkpoints: saves that the bot makes and loads through the game's menus, to start mid-story."""
