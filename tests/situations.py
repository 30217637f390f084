"""States of the page that the tests of more than one subject start from."""

import io

import openpyxl

from simulator.session.comparison.actions import pin_run
from simulator.session.comparison.compared import PINNED
from tests.page import Page, dotted

DROPS_THE_FUTURE = [
    {"do": "set", "key": "training.rate", "value": "0.3"},
    {"do": "set", "key": "model.seed", "value": "9"},
    {"do": "set_weight", "index": 1, "value": "2"},
    {"do": "point", "plot": "main", "action": "click", "u": 0.9, "v": 0.1},
    {"do": "reset"},
]

_BACKPROP = {"training": {"rule": "backprop"}}
# What random actions from an opening screen would seldom reach.
FAR_STARTS = {
    "patterns": {"data": {"preset": "encoder"}} | _BACKPROP,
    "many columns": {
        "data": {
            "inputs": [[n % 3, n % 5, n % 7, n / 4] for n in range(24)],
            "targets": [[1 if n % 5 > 1 else -1] for n in range(24)],
        }
    },
    "letters": {"data": {"preset": "letters"}},
    "pruned letters": {"data": {"preset": "letters"}, "view": {"chapter": "pruning"}},
    "a curve": {"data": {"preset": "sine"}} | _BACKPROP,
    "a typed boundary": {"data": {"preset": "boundary"}} | _BACKPROP,
    "a typed surface": {"training": {"surface": "formula", "optimiser": "conjugate-gradient"}},
    "dropout": {
        "data": {"preset": "moons", "size": 40},
        "model": {"hidden": [4, 3], "activations": ["silu", "sine"]},
        "training": {"rule": "backprop", "dropout": 0.3, "optimiser": "rmsprop"},
    },
    "a threshold": {"view": {"form": "threshold"}, "training": {"stop_wrong": 0.1}},
    "a sound": {"view": {"chapter": "filter"}, "filter": {"signal": "tune"}},
}


def with_a_pin(document, steps=300):
    """Two runs of a scenario, the first pinned."""
    page = Page(document, lazy=True)
    page.advance(steps)
    pin_run(page.session, PINNED)
    page.set("training.rate", "0.003")
    page.advance(steps)
    return page


def planning(document):
    page = Page(document, lazy=True)
    page.do("open", name="trials")
    return page


def inseparable(**document):
    """Points of each class in the midst of the other, too many for a test share to take."""
    page = planning(document)
    data = page.session.data
    for label in (0, 1):
        data = data.with_points(data.inputs[data.labels != label][:4], label)
    page.session.edit_points(data)
    return page


def backprop(**settings):
    page = Page(lazy=True)
    page.session.set({"view.chapter": "backprop"})
    for key, value in dotted(settings).items():
        page.session.set({key: value})
    return page


def workbook(**sheets):
    """An .xlsx file's bytes, from each sheet's rows."""
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()
