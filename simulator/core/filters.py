"""An adaptive filter's signals, as rows for a linear neuron without a bias."""

from dataclasses import dataclass

import numpy as np

from simulator.core.data import Dataset
from simulator.core.declaration import seed_setting
from simulator.core.streams import Stream


@dataclass(frozen=True)
class Filter:
    seed: int = seed_setting("Signal seed", "Picks the signals.")

    def make(self) -> Dataset:
        signal = np.append(np.zeros(3), Stream(self.seed, "signal").normal(500))
        taps = np.lib.stride_tricks.sliding_window_view(signal, 4)[:, ::-1].copy()
        return Dataset.measured(taps, taps @ [[0.8], [-0.5], [0.3], [0.1]])
