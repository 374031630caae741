"""The errors that users meet."""


class SetupError(Exception):
    """Something must be put right before a game can be played.

    The message names the cause and the cure, and is shown with no traceback.
    """


class PlaythroughFailed(AssertionError):
    """A playthrough did not get where it should. The message is the diagnosis."""
