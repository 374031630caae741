"""What things, buttons and keys are for. A name is a prior, and effects overturn it."""
