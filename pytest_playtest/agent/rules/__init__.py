"""Each rule proposes actions for one kind of situation. The chooser picks among them."""
