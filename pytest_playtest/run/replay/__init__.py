"""Records a run's input, and gives it to a fresh game: to see it again, or to prove it fair."""
