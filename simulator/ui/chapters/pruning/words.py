"""What the pruning chapter calls things, and its one plain sentence."""

import math

from simulator.core.analysis.chain import Link
from simulator.core.analysis.quality import quality
from simulator.core.model.state import State
from simulator.core.pruning.ranking import neurons, size
from simulator.core.pruning.settings import Pruning
from simulator.session.pruning.cuts import CutReport, Press
from simulator.ui.numbers import counted, number, percent
from simulator.ui.views import pointing
from simulator.ui.views.names import link_name, neuron_name

UNTRAINED = "This network has not been trained, so its scores mean little. Press Play first."
CHANGED = "The network was changed after its last cut, so cuts now count from here. Play trains it."
_REPAIRED = {
    "fold": "once its average is folded (added) into the bias",
    "refit": "once the survivors took over its work",
    "correct": "once the other weights moved to make up",
    "retrained": "after retraining",
}


def item_name(state: State, settings: Pruning, item: int) -> str:
    """h₃ for a neuron, x₁→h₃ for a connection."""
    problem = state.problem
    if settings.of_neurons:
        return neuron_name(problem, *neurons(state)[item])
    return link_name(problem, Link.at(problem.network, item)).replace(" ", "")


def item_owner(state: State, settings: Pruning, item: int) -> str:
    """Its name for `pointing`."""
    return pointing.neuron(*neurons(state)[item]) if settings.of_neurons else pointing.weight(item)


def noun(settings: Pruning) -> str:
    return "neuron" if settings.of_neurons else "weight"


def measure(state: State) -> str:
    return "accuracy" if state.problem.data.classes else "R²"


def share(value: float | None) -> str:
    return "–" if value is None else percent(value)


def shape(state: State) -> str:
    return "-".join(map(str, state.problem.network.sizes))


def summary(state: State, between: str) -> str:
    scores = f"training {share(quality(state))}"
    scores += f" · test {share(quality(state, test=True))}" if state.test else ""
    return f"{counted(state.parameters, 'parameter')}{between}{scores}"


def score_text(value: float) -> str:
    return number(value, 3, fixed=True)


def ranked(place: int, among: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < place % 100 < 14 else place % 10, "th")
    return f"lowest of {among:,}" if place == 1 else f"{place:,}{ending} lowest of {among:,}"


def opening(state: State, settings: Pruning, *, too_easy: bool) -> str:
    if settings.guess:
        return f"Which {noun(settings)} would be missed least? Pick one, cut it, and see its rank."
    left = counted(size(state, settings), noun(settings))
    if too_easy:
        return f"One line parts these points, so {left} is far too many. Prune, or use Moons."
    return f"Does this trained network need {left}? Press Prune to cut the least useful."


def cut_sentence(record: CutReport, state: State) -> str:
    settings, (before, bare, *_), last = record.settings, record.stages, record.stages[-1]
    name, more = item_name(record.before, settings, record.item), int(record.lost.sum()) - 1
    if more and not settings.of_neurons:
        name += f" and {more:,} more"
    gone = sum(record.before.problem.model.hidden) - sum(state.problem.model.hidden)
    stranded = gone - settings.of_neurons
    also = f", and {counted(stranded, 'neuron')} left unconnected" if stranded > 0 else ""
    start = f"Cut {name}, the {ranked(record.place, record.among)}{also}. Training {measure(state)}"
    was, cut, now = (share(stage.train) for stage in (before, bare, last))
    if was == cut == now:
        return f"{start} is still {now}."
    change = f"stayed at {cut}" if was == cut else f"went from {was} to {cut}"
    mended = "" if last is bare else f", and is {now} {_REPAIRED[last.name]}"
    return f"{start} {change}{mended}."


def press_sentence(press: Press) -> str:
    start, end, settings = press.start, press.end, press.settings
    was, now, change = size(start, settings), size(end, settings), _then_and_now(start, end)
    shrunk = f"From {was:,} to {counted(now, noun(settings))}: {change}"
    if press.taken_back is not None:
        cost = f"{number(math.ceil(10 * press.taken_back) / 10, 1)}% {measure(end)}"
        if now == was:
            return f"The next cut cost {cost} even after retraining, so it was taken back."
        return f"{shrunk} One more cut cost {cost}, so it was taken back."
    epochs = end.progress.epochs - start.progress.epochs
    if now == was:
        return f"Retrained for {counted(epochs, 'epoch')}, with every cut kept: {change}"
    on_test = bool(len(end.problem.test))  # The accuracy that the sentence has just quoted.
    lost = (quality(end, test=on_test) or 0) < (quality(start, test=on_test) or 0)
    return f"{shrunk} Retrain may win some back." if lost and not epochs else shrunk


def so_far(original: State, state: State, *, on_other_points: bool) -> str:
    """For a pruned network that has been trained on, or has come in a link."""
    sizes = f"{original.parameters:,} to {counted(state.parameters, 'parameter')}"
    measured = "on the points as they are now, " * on_other_points
    return (
        f"Pruned from {sizes}: {measured}{_then_and_now(original, state)} Before/after shows both."
    )


def _then_and_now(start: State, end: State) -> str:
    test = end.test is not None
    was, now = (share(quality(state, test=test)) for state in (start, end))
    return f"{'test' if test else 'training'} {measure(end)} was {was} and is {now}."
