"""An entry in NEURON_SCORES or WEIGHT_SCORES is all that a new score needs.

The tables are read on import, so each use runs in a Python of its own, which has added the entries.
"""

import json
import subprocess
import sys
from pathlib import Path

ADD_SCORES = """
from simulator.core.pruning.neuron_scores import NEURON_SCORES, NeuronScore, sent_on
from simulator.core.pruning.weight_scores import WEIGHT_SCORES, Saliency, WeightScore

def largest_first(activity):
    yield 0.0
    return Saliency(-abs(activity.state.weights))

NEURON_SCORES["toy"] = NeuronScore(
    "Toy", lambda neuron: sent_on(neuron.output.mean(), neuron), "mean h", "Cuts the quietest."
)
WEIGHT_SCORES["toy"] = WeightScore("Toy", largest_first, "−|w|", "Cuts the largest.")
"""
ON_SCREEN = """
import json, sys
from tests.page import Page

page, seen = Page(), {}
for remove, key in ("neurons", "score"), ("weights", "weight_score"):
    page.load(json.loads(sys.argv[1]) | {"view": {"chapter": "pruning"}})
    page.set("pruning.remove", remove)
    page.set("pruning." + key, "toy")
    before = {name: page.text(name) for name in page.html}
    page.press("prune")
    page.do("tab", value="All scores")
    after = {name: page.text(name) for name in page.html}
    seen[remove] = [before["controls"], before["working"], after["sentence"], after["side-legend"]]
print(json.dumps(seen))
"""
ON_THE_COMMAND_LINE = "import sys, simulator.cli; sys.exit(simulator.cli.main(sys.argv[1:]))"

# The hidden neurons' mean outputs are 2, 5 and −2, and the largest weight is h₂'s, 7.
SCENARIO = {
    "format": 1,
    "data": {"inputs": [[1], [3]], "targets": [[2], [7]]},
    "model": {
        "weights": [[[0, 1], [1, 2], [0, -1]], [[0.5, 0.1, 7, -2]]],
        "activation": "linear",
        "output": "linear",
    },
}


def with_toy_scores(script, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", ADD_SCORES + script, *arguments]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))


def test_the_screen_offers_explains_uses_and_compares_it():
    seen = with_toy_scores(ON_SCREEN, json.dumps(SCENARIO))
    expected = {
        "neurons": ("mean h = −2.000", "Cut h₃,"),
        "weights": ("−|w| = −7.000", "Cut h₂→y,"),
    }
    for remove, (score, cut) in expected.items():
        controls, working, sentence, legend = seen[remove]
        assert "Toy" in controls
        assert score in working
        assert sentence.startswith(cut)
        assert "Toy" in legend


def test_the_command_line_prunes_by_it(tmp_path):
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps(SCENARIO))
    flags = ["--epochs", "0", "--prune", "toy", "--keep", "1", "--json"]
    result = with_toy_scores(ON_THE_COMMAND_LINE, "run", str(path), *flags)
    assert result["weights"] == [[[1, 2]], [[0.5 + 0.1 * 2 - 2 * -2, 7]]]
