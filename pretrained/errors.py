"""The error that the command line and the page show as it is."""


class LookbackError(Exception):
    """A problem that the user can mend. The message names the cause and what to do."""
