"""Builds the static site: the app, Python and its libraries, for any plain file server."""

# A browser stores work by address, so the commands that serve come back to the same port.
OWN_PORT = 27182


class BuildError(OSError):
    """The site cannot be built; the message says why."""
