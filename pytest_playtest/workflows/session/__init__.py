"""`playtest session`: a game that stays open between commands, and is saved as a test."""
