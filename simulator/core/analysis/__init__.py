"""What can be worked out about a run in order to show it. Training needs none of this.

Every claim that the product makes is defined here: verdicts.py for one run, optimum.py for the
least error, standings.py for a race, convergence.py for the perceptron and bowl.py for a rate.
"""
