"""Files to library: scanning, decoding, metadata, places, events, the store and its vector index."""
