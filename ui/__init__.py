"""The chat page and the command line. They only present."""
