"""The Backprop chapter's own views."""
