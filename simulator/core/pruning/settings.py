"""The settings of the pruning chapter."""

from dataclasses import dataclass

from simulator.core.declaration import seed_setting


@dataclass(frozen=True)
class Pruning:
    seed: int = seed_setting("Random score's seed", "Picks the order of random cuts.")
