"""The types and small helpers that every other part speaks in. It imports none of them."""
