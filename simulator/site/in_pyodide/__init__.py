"""Scripts that the build runs inside Pyodide, whose Python is not the host's."""
