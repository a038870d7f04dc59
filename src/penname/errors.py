"""The one exception family. A message gives the cause and the next step, never a user's text."""


class PennameError(Exception):
    """Something the user can mend."""


class InputError(PennameError):
    """A file, row, text or setting that cannot be used."""


class ModelError(PennameError):
    """A model that cannot be found, loaded or run."""
