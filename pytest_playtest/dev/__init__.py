"""What a developer watches and steers: the panel, the TEST window and the editor's addon."""
