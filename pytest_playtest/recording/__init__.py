"""Turns the hooks' notes on a play session into the steps of a walkthrough, with no engine."""
