"""Whether a rule that never stops of itself has as good as stopped, or has run away."""

from simulator.core.timeline import Timeline

_LATELY = 0.4  # The last share of the run, over which the loss must have kept within
_STILL = 0.002  # this share of its whole fall.
_BLOWN_UP = 1e9  # Times the loss at the start.


def has_settled(timeline: Timeline) -> bool:
    now, first = timeline.state, timeline.samples[0].train
    training = now.problem.training
    if training.rule == "perceptron" or not training.rate or now.progress.epochs < 3:
        return False
    span = [s for s in timeline.samples if (1 - _LATELY) * now.epoch <= s.epoch <= now.epoch]
    if not first or not now.train or not span or span[0].epoch > now.epoch - 1:
        return False
    losses = [state.train.loss for state in span[:: len(span) // 8 + 1] if state.train]
    drift = max((abs(loss - now.train.loss) for loss in losses), default=0)
    return drift < _STILL * (first.loss - now.train.loss)


def has_blown_up(timeline: Timeline) -> bool:
    now, first = timeline.state.train, timeline.samples[0].train
    return bool(now and first and now.loss > _BLOWN_UP * max(first.loss, 1))
