"""Predict, then see: one update set as an exercise, and the marking of a student's answers."""
