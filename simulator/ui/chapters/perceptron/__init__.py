"""The Perceptron chapter's own views."""
