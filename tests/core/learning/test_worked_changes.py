"""The numbers that the working reads from a trace add up to the trainer's own change."""

import numpy as np
import pytest

import simulator

pytestmark = pytest.mark.quick


def first_step(**training):
    model = {"output": "tanh"} | training.pop("model", {})
    return simulator.load({"model": model, "training": {"rate": 0.3} | training}).step()


@pytest.mark.parametrize("bias", ["learned", "none"])
@pytest.mark.parametrize(("reduction", "divisor"), [("mean", 5), ("sum", 1)])
def test_each_point_s_change_adds_up_to_the_batch_s(bias, reduction, divisor):
    trace = first_step(batch=5, reduction=reduction, model={"bias": bias})
    running = np.cumsum([trace.own_change(k) for k in range(5)], axis=0)
    moved = trace.after.weights - trace.before.weights
    assert moved[1:].all()
    np.testing.assert_allclose([trace.summed_change(k + 1) for k in range(5)], running)
    np.testing.assert_allclose(running[-1] / divisor, moved)
    np.testing.assert_allclose(trace.batch_change, moved)
    np.testing.assert_allclose(-0.3 * trace.gradient[1:], moved[1:])


def test_one_point_s_factors_multiply_to_its_change():
    trace = first_step()
    x, [[moved]] = trace.inputs[0][:, 0], trace.layer_changes
    assert trace.output_slope(0) == pytest.approx(np.cosh(trace.before.weights @ x) ** -2)
    np.testing.assert_allclose(trace.before.weights + moved, trace.after.weights)
    np.testing.assert_allclose(trace.input_multiple(0) * x, moved)
