"""The subcommands of `perceptron-lab`. Each has `add_arguments(parser)` and `run(arguments)`."""
