"""The one exception that is meant for a player's eyes."""


class InputError(Exception):
    """A file, flag or edit was refused. The message is one plain sentence that says why."""
