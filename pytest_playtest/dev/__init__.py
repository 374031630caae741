"""The TEST window, the tests that are started from it, and the editor addon that shows it."""
