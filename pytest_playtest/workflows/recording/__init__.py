"""From one sitting, or one earlier run, to a walkthrough that holds and its test."""
