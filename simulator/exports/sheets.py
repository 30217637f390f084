"""The points, the learning curves and the steps of a run, as CSV."""

from collections.abc import Generator, Iterable, Mapping

from simulator.core.data import Dataset
from simulator.core.state import State
from simulator.core.timeline import Timeline
from simulator.core.trace import Trace
from simulator.tables.writing import to_csv

MOST_STEPS = 2000
_MOST_CELLS = 200_000  # Fewer steps are listed for a network with many weights.
Row = dict[str, object]


def points_csv(data: Dataset) -> str:
    """In the form that the table reader takes back, test rows included."""
    header = list(data.input_names or _numbered("x", data.inputs.shape[1]))
    columns: list[list[object]] = data.inputs.T.tolist()
    if data.classes:
        header.append(data.target_name or "class")
        columns.append([data.class_name(label) for label in data.labels.tolist()])
    else:
        header += _numbered(data.target_name or "target", data.targets.shape[1], bare=True)
        columns += data.targets.T.tolist()
    if data.held_out.any():
        header.append("split" if "set" in header else "set")
        columns.append(["test" if held else "train" for held in data.held_out.tolist()])
    return to_csv(header, zip(*columns, strict=True))


def curves_csv(runs: Iterable[tuple[str, Timeline]]) -> str:
    """A row for each sample of each named run's learning curve."""
    rows = []
    for name, timeline in runs:
        last = timeline.furthest
        states = timeline.samples + [last] * (last is not timeline.samples[-1])
        rows += [{"run": name, **curve_row(state)} for state in states]
    return _table(rows)


def steps_csv(timeline: Timeline) -> Generator[float, None, str]:
    """The latest steps up to the present one, by replay. Yields the fraction done."""
    run, end = timeline.copy(), timeline.tick
    most = min(MOST_STEPS, _MOST_CELLS // len(run.state.weights))
    first = max(end - most, run.first_tick)
    run.jump_to(first)
    while run.tick < first and run.can_step:
        run.advance(min(first - run.tick, 50))
        yield 0.0
    rows: list[Row] = [{"step": run.state.progress.steps, **_weights(run.state)}]
    while run.tick < end and run.can_step:
        trace = None if run.next_cut() else run.peek()
        run.advance(1)
        if trace:
            rows.append(_working(trace) | _weights(trace.after))
        yield (run.tick - first) / (end - first)
    return _table(rows, like=rows[-1])


def curve_row(state: State) -> Row:
    progress = state.progress
    row: Row = {
        "epoch": state.epoch,
        "steps": progress.steps,
        "updates": progress.updates,
        "multiplications": round(progress.cost),
        "hidden_neurons": sum(state.problem.model.hidden),
        "parameters": state.parameters,
    }
    for name, score in (("train", state.train), ("test", state.test)):
        if score:
            row[f"{name}_loss"] = score.loss
        if score and score.mistakes is not None:
            row |= {f"{name}_mistakes": score.mistakes, f"{name}_accuracy": score.accuracy}
    return row


def _working(trace: Trace) -> Row:
    """A lone point's own numbers, as the network saw them; for a batch, only its totals."""
    before, problem = trace.before, trace.before.problem
    row: Row = {
        "step": trace.after.progress.steps,
        "epoch": before.progress.epochs + 1,
        "rate": trace.rate,
    }
    if problem.on_surface:
        return row | {"error_before": before.train and before.train.loss}
    row["batch"] = len(trace.rows)
    if len(trace.rows) == 1:
        row["point"] = int(problem.data.training_rows[trace.rows[0]]) + 1
        inputs = trace.inputs[0][1:, 0].tolist()
        row |= zip(_numbered("x", len(inputs)), inputs, strict=True)
        values = {"d": trace.targets, "v": trace.sums[-1], "y": trace.outputs, "e": trace.errors}
        for letter, value in values.items():
            row |= zip(_numbered(letter, len(value), bare=True), value[:, 0].tolist(), strict=True)
    return row | {"half_sum_e2": 0.5 * float((trace.errors**2).sum())}


def _weights(state: State) -> Row:
    """`w0`, `w1`, ... for one neuron, or else `w<layer>_<neuron>_<input>`. 0 is the bias."""
    shapes = state.problem.network.shapes
    lone = len(shapes) == 1 and shapes[0][0] == 1
    names = (
        f"w{source}" if lone else f"w{layer}_{neuron + 1}_{source}"
        for layer, (neurons, sources) in enumerate(shapes, 1)
        for neuron in range(neurons)
        for source in range(sources)
    )
    return dict(zip(names, state.weights.tolist(), strict=True))


def _numbered(name: str, count: int, *, bare: bool = False) -> list[str]:
    return [name] if bare and count == 1 else [f"{name}{k + 1}" for k in range(count)]


def _table(rows: list[Row], like: Mapping[str, object] | None = None) -> str:
    """Rows differ in their columns where a run was changed on the way."""
    header = list(dict.fromkeys(key for row in (like or {}, *rows) for key in row))
    return to_csv(header, (map(row.get, header) for row in rows))
