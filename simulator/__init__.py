"""Perceptron Lab: a simulator for teaching how neural networks learn."""
