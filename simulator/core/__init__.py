"""The mathematics, in NumPy alone. Start with rules.py, then training.py."""
