"""Why a neuron or weight scored as it did, and what the last cut cost."""

from functools import lru_cache

import numpy as np
from markupsafe import Markup

from simulator.core.arrays import Vector
from simulator.core.pruning.activity import MOST_SCORED_ROWS
from simulator.core.pruning.neuron_scores import NeuronScore
from simulator.core.pruning.ranking import Ranking
from simulator.core.pruning.retraining import quality
from simulator.core.pruning.surgery import LAST_PATH
from simulator.session.cuts import Record
from simulator.session.frame import Frame
from simulator.ui.controls import button
from simulator.ui.html import Content, command, join, table, tag
from simulator.ui.numbers import number
from simulator.ui.views.pruning import words
from simulator.ui.views.pruning.focus import Focus, evidence_of

_MOST_DOTS = 300
_STAGES = {
    "before": "before",
    "cut": "cut",
    "fold": "folded",
    "refit": "refitted",
    "surgeon": "corrected",
    "retrained": "retrained",
}


def heading(focus: Focus) -> tuple[str, str]:
    if focus.settings.guess:
        return "Your guess", focus.name
    if not focus.ranking or focus.item is None:
        return "The score", ""
    place = words.ranked(focus.ranking.place(focus.item), len(focus.ranking.order))
    return f"Why {focus.name}?", place


def pruning_working(frame: Frame, focus: Focus) -> Markup:
    return tag("div.pruning", _why(frame, focus), _ledger(frame, focus))


def _why(frame: Frame, focus: Focus) -> Markup:
    method, ranking, item = focus.settings.method, focus.ranking, focus.item
    scored = ranking is not None and item is not None and not focus.settings.guess
    rule: Content = method.formula
    body: Content = tag("p.note.blank", _waiting(focus))
    if ranking and item is not None and scored:
        rule = [method.formula, " = ", tag("b.result", words.score_text(ranking.values[item]))]
        body = _scatter(ranking, item)
    notes = [method.idea]
    if isinstance(method, NeuronScore) and method.reconstructed:
        notes.append("This project's reconstruction from a one-sentence description.")
    if focus.slow:
        notes.append("At this size a series of cuts can take minutes.")
    if len(frame.problem.train) > MOST_SCORED_ROWS:
        notes.append(f"Scored on {MOST_SCORED_ROWS:,} of the training points.")
    return tag(
        "section.stage.why",
        tag("h3", method.label, tag("span.rule", rule)),
        body,
        tag("p.note", " ".join(notes)),
        _offer(frame, focus),
    )


def _waiting(focus: Focus) -> str:
    if focus.ranking is None:
        return "No scores yet."
    if focus.settings.guess:
        return f"The scores are hidden. Cut the {words.noun(focus.settings)} you would miss least."
    return "Nothing more can be cut: what is left is the last path from input to output."


def _offer(frame: Frame, focus: Focus) -> Content:
    if focus.item is None or frame.playing:
        return tag("div.offer")
    if not focus.preview:
        return tag("div.offer", tag("p.note", LAST_PATH))
    after = words.share(quality(focus.preview.after))
    text = ["Without it, training ", words.measure(frame.state), " is ", tag("b", after)]
    cut = button(f"Cut {focus.name}", command("cut_selected"), symbol="cut", style="small")
    return tag("div.offer", tag("p", None if focus.settings.guess else text), cut, data_part="cut")


@lru_cache(maxsize=4)
def _scatter(ranking: Ranking, item: int) -> Markup:
    evidence, method = evidence_of(ranking, item), ranking.settings.method
    every = -(-len(evidence.x) // _MOST_DOTS) | 1
    x, y, fitted = (np.nan_to_num(v[::every]) for v in (evidence.x, evidence.y, evidence.fitted))
    if isinstance(method, NeuronScore):
        names, keys, fits = method.axes, ("a training point", "fit"), True
    else:
        names, keys = ("the weight w, on its way to 0", "rise in error"), ("measured", "predicted")
        fits = method.predicts
    heights = np.append(y, fitted) if fits else y
    (left, right), (bottom, top) = _span(x), _span(heights)
    us = 3 + 94 * (x - left) / (right - left)
    vs, fit = (94 - 88 * (values - bottom) / (top - bottom) for values in (y, fitted))
    order = us.argsort()[np.linspace(0, len(us) - 1, 24).astype(int)]
    dots = "".join(f"M{u:.1f} {v:.1f}h.01" for u, v in zip(us.tolist(), vs.tolist(), strict=True))
    line = "M" + "L".join(f"{us[k]:.1f} {fit[k]:.1f}" for k in order)
    drawing = tag(
        "svg",
        tag("path.dots", d=dots, stroke_width=4 if len(us) > 30 else 7),
        tag("path.fit", d=line) if fits else None,
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{names[1]} against {names[0]}",
    )
    key = tag(
        "span.evidence-key", tag("i", "●"), f" {keys[0]} ", [tag("b", "—"), f" {keys[1]}"] * fits
    )
    return tag(
        "figure.evidence",
        tag("div.up", _end(top), tag("span", names[1]), _end(bottom)),
        drawing,
        tag("div.along", _end(left), tag("span", names[0]), _end(right)),
        key,
    )


def _span(values: Vector) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    room = 0 if high - low > 1e-12 * max(abs(high), 1) else max(abs(high), 1)
    return low - room, high + room


def _end(value: float) -> Markup:
    return tag("small", number(value, 2 if abs(value) < 100 else 0))


def _ledger(frame: Frame, focus: Focus) -> Markup:
    record = focus.record
    if not record:
        note = (
            "The loss and accuracy before a cut, just after it and after repair will appear here."
        )
        return tag("section.stage.ledger", tag("h3", "The last cut"), tag("p.note", note))
    name = words.item_name(record.before, record.settings, record.item)
    retrain = button(
        "Retrain",
        command("retrain"),
        style="small",
        hint=f"Train for {focus.settings.epochs} epochs. Cut weights stay at zero.",
        data_part="retrain",
    )
    title = tag("div.offer", tag("h3", f"The last cut: {name}"), retrain)
    return tag("section.stage.ledger", title, _stages(record, words.measure(frame.state)))


def _stages(record: Record, measure: str) -> Markup:
    stages = record.stages
    rows: list[list[Content]] = [
        ["loss", *(number(stage.loss, 4, fixed=True) for stage in stages)],
        [f"training {measure}".removesuffix(" accuracy"), *(words.share(s.train) for s in stages)],
    ]
    if stages[0].test is not None:
        name = f"test {measure}".removesuffix(" accuracy")
        rows.append([name, *(words.share(stage.test) for stage in stages)])
    return join(table("costs", ["", *(_STAGES[stage.name] for stage in stages)], rows))
