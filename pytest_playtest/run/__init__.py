"""One run of a game: its loop, its folder and its verdict. This package does not use pytest."""
