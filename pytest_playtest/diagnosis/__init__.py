"""Says why a run stopped, from what it recorded. No I/O and no clock."""
