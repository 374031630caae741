"""The types and small helpers that all other packages share. It imports none of those packages."""
