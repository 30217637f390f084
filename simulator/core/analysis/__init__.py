"""What can be worked out about a run in order to show it. Training needs none of this."""
