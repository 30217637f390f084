"""Builds the static site: the app, Python and its libraries, for any plain file server."""


class BuildError(OSError):
    """The site cannot be built; the message says why."""
