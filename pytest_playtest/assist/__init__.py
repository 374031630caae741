"""Asks the models Jev and GPT for help when the bot is stuck, within a budget."""
