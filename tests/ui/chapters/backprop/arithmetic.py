"""Reads the equations on show, and works them out."""

import html
import math
import re

import numpy as np

FUNCTIONS = {
    "tanh": math.tanh,
    "σ": lambda v: 1 / (1 + math.exp(-v)),
    "ReLU": lambda v: max(v, 0),
    "ln": math.log,
    "sgn": np.sign,
    "row": lambda *values: np.array(values),
}


def text_of(markup):
    lines = re.sub(r"</(p|dd|dt|td|h3|h4)>", "\n", str(markup))
    return html.unescape(re.sub("<[^>]+>", "", lines)).replace("\u00a0", " ")


def by_hand(side):
    """The value of one side of an equation, or None if it has symbols in it."""
    side = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", r"e\1", side).replace("²", "^").replace("e^", "e²")
    side = re.sub(r"(e⁻[⁰¹]?)\^", r"\1²", side)
    side = side.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−×", "-0123456789-*")).replace("^", "**2")
    side = re.sub(r"\(L[12]\)", "", side).replace("½", "0.5")
    side = re.sub(r"\(([^()]*,[^()]*)\)", r"row(\1)", side)
    try:
        return eval(side, {"__builtins__": {}} | FUNCTIONS)
    except (NameError, SyntaxError):
        return None
