"""A game that stays open between commands, and the test that is made of what was played."""
