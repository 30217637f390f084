"""Pruning as a session does it, with every cut on the timeline."""
