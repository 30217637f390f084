"""The diagram of a network, which every chapter with one draws."""
