"""What a file says: its pixels, its tags, its sidecars and its name."""
