"""The one exception that is shown to users without a traceback."""


class EnsueError(Exception):
    """Something the user can mend. The message names the cause and, where known, the cure."""
