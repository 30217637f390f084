"""What is learning: a network, its settings and data as a problem, and one moment of a run."""
