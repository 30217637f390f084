"""Random tables of the kinds that people have: mixed units, 0/1 columns, outliers, sorted rows."""

import numpy as np


def ordinary_table(seed):
    """Inputs, a class for each row, and a number to fit."""
    random = np.random.default_rng(seed)
    rows, width = int(random.integers(40, 240)), int(random.choice([1, 2, 2, 3, 5, 12]))
    shared = random.normal(size=(rows, 1)) * random.uniform(0, 1.5)
    causes = random.normal(size=(rows, width)) + shared
    inputs = causes.copy()
    for column, kind in enumerate(random.choice(["unit", "units", "flag", "skewed"], width)):
        if kind == "units":
            offset = random.choice([0, 5, 300])
            inputs[:, column] = (causes[:, column] + offset) * 10 ** random.uniform(-4, 4)
        elif kind == "flag":
            inputs[:, column] = causes[:, column] > random.uniform(0, 1)
        elif kind == "skewed":
            inputs[:, column] = np.exp(0.7 * causes[:, column])
    signal = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0) @ random.normal(size=width)
    signal = signal / signal.std() + random.uniform(0.05, 0.4) * random.normal(size=rows)
    labels = 1 * (signal > np.quantile(signal, random.uniform(0.3, 0.7)))
    numbers = (signal + random.choice([0, 4])) * 10 ** random.uniform(-2, 5)
    orders = np.arange(rows), np.argsort(labels, kind="stable"), np.argsort(inputs[:, 0])
    order = orders[random.integers(3)]
    return inputs[order], labels[order], numbers[order]
