"""Points, ready-made data sets, and the inputs that are made from a point."""
