"""What objects, buttons and keys are for: guessed from names, and corrected by effects."""
