"""Work taken out of the simulator: CSV tables and a NumPy script."""
