"""The mathematics, in NumPy alone. Start with propagation.py, then training.py."""
