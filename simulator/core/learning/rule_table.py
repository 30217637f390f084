"""All that the rest of the program knows of each learning rule. The mathematics is in rules.py."""

from dataclasses import dataclass

from simulator.core.learning.rules import backpropagation, delta_rule, perceptron_rule
from simulator.core.learning.sweep import FindPull
from simulator.core.model.activations import OUTPUT, THRESHOLDS

_SMOOTH = tuple(name for name in OUTPUT if name not in THRESHOLDS)


@dataclass(frozen=True)
class Rule:
    label: str
    find_pull: FindPull
    family: str  # The rule whose chapters teach it. A run may switch between rules of one family.
    outputs: tuple[str, ...] = _SMOOTH  # Those that it can train.
    trains_hidden: bool = False
    # Whether it moves only when a class is wrong. Such a rule lowers no loss, needs classes and a
    # convention for ties, keeps its best weights, and has converged after an epoch without a move.
    corrects_mistakes: bool = False
    solves: bool = False  # Whether it goes to the least-squares weights in one step, with no rate.
    own_delta: str = ""  # The output's δ as the working writes it, if it is not −∂E/∂v or d − y.

    @property
    def descends(self) -> bool:
        """Whether it goes down a loss step by step, and so takes an optimiser and penalties."""
        return not (self.corrects_mistakes or self.solves)

    @property
    def suits_surfaces(self) -> bool:
        """Whether it can descend a classic surface, and race optimisers over two weights."""
        return self.descends and not (self.trains_hidden or self.own_delta)


RULES = {
    "perceptron": Rule(
        "Perceptron", perceptron_rule, "perceptron", THRESHOLDS, corrects_mistakes=True
    ),
    "delta": Rule("Delta rule", delta_rule, "delta"),
    "least-squares": Rule("Least squares", delta_rule, "delta", ("linear",), solves=True),
    "backprop": Rule("Backpropagation", backpropagation, "backprop", trains_hidden=True),
}
