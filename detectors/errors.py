"""The one error that users are meant to read."""


class InputError(Exception):
    """A file, record or setting cannot be used. The message names the cause and the fix."""
