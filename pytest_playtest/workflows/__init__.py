"""Jobs that take several runs: recording, covering, shrinking and bisecting."""
