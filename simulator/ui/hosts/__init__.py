"""The two places where the app runs: a Panel server, and a Pyodide worker in the browser."""
