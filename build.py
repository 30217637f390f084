"""Build the static site: python build.py [--out DIR] [--serve] [--lessons FILE...]"""

import sys

import bootstrap

if __name__ == "__main__":
    bootstrap.install("run")
    sys.exit(bootstrap.run("perceptron-lab", "build", *sys.argv[1:]))
