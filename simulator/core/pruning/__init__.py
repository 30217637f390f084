"""Scoring, cutting and repairing a network."""
