"""Goes back, and takes what was not taken."""
