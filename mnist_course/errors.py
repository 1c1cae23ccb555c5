"""The error that every reader of files raises."""


class DataError(ValueError):
    """A file cannot be used. The message names the file, the cause and what to do."""
