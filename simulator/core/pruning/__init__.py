"""Scoring, cutting and repairing a network. Start at `shrinking.py`, which uses all the rest."""
