"""The simulator from Python, without Panel. Import these names from `simulator` itself."""

from simulator.api.experiment import Experiment
from simulator.api.opening import from_arrays, load

__all__ = ["Experiment", "from_arrays", "load"]
