"""Repeated trials in a record: what was repeated, the plan, and each run's outcome."""

from typing import Any

import numpy as np

from simulator.core.analysis.trials import MEASURES, Outcome
from simulator.scenario.sections import COUNT, SECTIONS, read_section, setting_named, write_section
from simulator.session.record.parts import Reader, Writer
from simulator.session.record.states import read_problem, read_state, write_problem, write_state
from simulator.session.record.values import read_array, require, write_array
from simulator.session.trials.plan import MOST_VALUES, PLAN, Plan
from simulator.session.trials.running import TrialRun, Trials


def write_trials(writer: Writer, trials: Trials) -> dict[str, Any]:
    return {
        "chapter": trials.chapter,
        "repeated": writer.part(trials.repeated, write_problem),
        "start": writer.part(trials.start, write_state),
        "source": [trials.section, trials.source and write_section(trials.source)],
        "plan": vars(trials.plan),
        "runs": [writer.part(run, _write_run) for run in trials.runs],
    }


def read_trials(reader: Reader, given: dict[str, Any]) -> Trials:
    (section, source), plan = given["source"], given["plan"]
    key = plan["key"]
    values = tuple(setting_named(key).check(key, value) for value in plan["values"])
    require(len(values) <= MOST_VALUES and section in {"data", "filter"}, "bad plan")
    trials = Trials(
        setting_named("view.chapter").check("The chapter", given["chapter"]),
        reader.part(given["repeated"], read_problem),
        reader.part(given["start"], read_state),
        section,
        source and SECTIONS[section](**read_section(section, source)),
        Plan(key=key, values=values, **{k: PLAN[k].check(k, plan[k]) for k in PLAN}),
    )
    trials.runs = [reader.part(number, _read_run) for number in given["runs"]]
    groups = [run.group for run in trials.runs]
    require(groups == [index % len(trials.values) for index in range(len(groups))], "bad runs")
    return trials


def _write_run(_writer: Writer, run: TrialRun) -> dict[str, Any]:
    measures = run.outcome.measures
    return {
        "place": [run.group, run.number, run.weight_seed, run.data_seed],
        "status": run.outcome.status,
        "counts": [name for name, value in measures.items() if isinstance(value, int)],
        "measures": list(measures),
        "values": write_array(np.array(list(measures.values()))),
        "curve": write_array(run.outcome.curve),
    }


def _read_run(_reader: Reader, part: dict[str, Any]) -> TrialRun:
    *counts, data_seed = part["place"]
    group, number, weight_seed = (COUNT.check("A trial", count) for count in counts)
    names = part["measures"]
    require(set(names) <= set(MEASURES), "bad measures")
    measures = dict(zip(names, read_array(part["values"], (len(names),)).tolist(), strict=True))
    measures |= {name: int(measures[name]) for name in part["counts"]}
    outcome = Outcome(str(part["status"]), measures, read_array(part["curve"], (-1, 3)))
    return TrialRun(group, number, weight_seed, data_seed and int(data_seed), outcome)
