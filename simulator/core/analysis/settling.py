"""Whether a rule that never stops of itself has as good as stopped, or has run away."""

from bisect import bisect_right

from simulator.core.state import State
from simulator.core.timeline import Timeline

_LATELY = 0.4  # The last share of the run, over which the loss must have kept within
_STILL = 0.002  # this share of its whole fall.
_NOISE = 1e-9  # A share of the loss. A smaller fall is only rounding.
_WITHERED = 0.1
_BLOWN_UP = 1e9  # Times the loss at the start.


def last_edit(timeline: Timeline) -> State:
    """Or the start. What the run did before it says nothing about the present settings."""
    edits = timeline.edits
    return edits[bisect_right(edits, timeline.tick, key=lambda edit: edit.progress.tick) - 1]


def has_settled(timeline: Timeline) -> bool:
    now, edit = timeline.state, last_edit(timeline)
    training, epoch = now.problem.training, now.epoch
    if training.rule == "perceptron" or epoch - edit.epoch < 3:
        return False
    # An edit within the last share of the run begins a run of its own.
    first = edit if edit.epoch >= (1 - _LATELY) * epoch else timeline.samples[0]
    since = epoch - _LATELY * (epoch - first.epoch)
    span = [s for s in timeline.samples if since <= s.epoch <= epoch]
    if not (first.train and edit.train and now.train and span) or span[0].epoch > epoch - 1:
        return False
    fall = first.train.loss - now.train.loss
    if edit.progress.tick:  # It may have raised the loss, as a penalty does.
        fall = max(fall, abs(edit.train.loss - now.train.loss))
    losses = [state.train.loss for state in span[:: len(span) // 8 + 1] if state.train]
    drift = max((abs(loss - now.train.loss) for loss in losses), default=0)
    return training.rate > 0 and fall > _NOISE * now.train.loss and drift < _STILL * fall


def has_withered(state: State) -> bool:
    """Whether one layer of several has only weights too small to pass much gradient back."""
    layers = state.layers
    return len(layers) > 1 and any(abs(layer[:, 1:]).max() < _WITHERED for layer in layers)


def has_blown_up(timeline: Timeline) -> bool:
    now, first = timeline.state.train, timeline.samples[0].train
    return bool(now and first and now.loss > _BLOWN_UP * max(first.loss, 1))
