"""The subcommands of `perceptron-lab` that train."""
