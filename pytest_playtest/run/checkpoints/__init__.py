"""Saves that the bot makes and loads through the game's own menus, to start part-way."""
