"""Cuts somebody's play into steps, by what each press and each walk changed."""
