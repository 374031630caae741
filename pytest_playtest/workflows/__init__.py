"""Jobs that take several runs: recording, sessions, keeping saves, shrinking and bisecting."""
