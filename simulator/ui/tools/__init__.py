"""What a press or a drag on a plot does."""
