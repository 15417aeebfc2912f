"""Videos: what they say of themselves, their frames, and a copy that a browser can play."""
