"""The controls of a network and its training."""

from simulator.core.learning.optimisers import OPTIMISERS, network_optimisers
from simulator.core.model.activations import OUTPUT, THRESHOLDS
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.html import Content, command


def network_controls(frame: Frame) -> Content:
    solves = frame.problem.optimiser.solves
    return [
        controls.menu(frame, "model.activation") if frame.problem.model.hidden else None,
        controls.menu(frame, "training.optimiser", network_optimisers())
        if solves
        else controls.descent_mode(frame, offers_mini=True),
        None if solves else controls.slider(frame, "training.rate"),
        controls.button(
            "New start",
            command("new_start"),
            hint="Start again from other random weights. Reset brings back the same ones",
            data_part="model.seed",
        ),
    ]


def network_settings(frame: Frame) -> Content:
    problem, training = frame.problem, frame.problem.training
    optimiser, classes = OPTIMISERS[training.optimiser], frame.data.classes
    outputs = [name for name in OUTPUT if name not in THRESHOLDS and (classes or name != "softmax")]
    anneals = not optimiser.solves and training.final_rate is not None
    return [
        controls.group(
            "Network",
            controls.box(frame, "model.hidden"),
            controls.menu(frame, "model.output", outputs),
            controls.menu(frame, "model.bias"),
            controls.box(frame, "model.seed"),
            controls.menu(frame, "model.start"),
            controls.switch(frame, "model.scaling"),
        ),
        controls.group(
            "Penalties",
            controls.slider(frame, "training.l2"),
            controls.slider(frame, "training.l1"),
        ),
        controls.group(
            "Training",
            controls.menu(frame, "training.optimiser", network_optimisers()),
            controls.box(frame, "training.batch"),
            controls.menu(frame, "training.loss") if classes else None,
            controls.menu(frame, "training.order", ("listed", "shuffled"))
            if problem.steps_per_epoch > 1
            else None,
            controls.menu(frame, "training.reduction") if problem.batch_size > 1 else None,
            controls.box(frame, "training.momentum") if optimiser.uses_momentum else None,
        ),
        controls.group(
            "Stopping" if optimiser.solves else "Slowing the rate, and stopping",
            None if optimiser.solves else controls.box(frame, "training.final_rate"),
            controls.box(frame, "training.anneal_epochs") if anneals else None,
            controls.box(frame, "training.stop_epochs"),
            controls.box(frame, "training.stop_error"),
        ),
        controls.group("Plane", controls.choices(frame, "view.regions")) if classes else None,
    ]
