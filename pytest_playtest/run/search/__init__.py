"""The search of a story's branches: it restores earlier states and makes the untried moves."""
