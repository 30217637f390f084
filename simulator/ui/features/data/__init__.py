"""The three tabs of the Data dialog."""
