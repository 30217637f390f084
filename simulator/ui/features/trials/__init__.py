"""Repeated trials."""
