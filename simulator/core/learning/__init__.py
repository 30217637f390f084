"""How it learns. Begin with rules.py."""
