"""Explains why the bot got stuck, from what the run recorded. It uses no I/O and no clock."""
