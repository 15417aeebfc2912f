"""A chat model that the user names: on this machine, or behind a server."""
