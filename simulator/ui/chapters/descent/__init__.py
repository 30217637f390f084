"""The views of the Delta rule and Optimisers chapters."""
