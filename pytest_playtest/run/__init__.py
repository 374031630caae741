"""One playthrough: its loop, its folder and its verdict. It knows nothing of pytest."""
