"""What each optimiser sees and does on one surface, and races between them."""

from markupsafe import Markup

from simulator.core.analysis.next_step import has_come_to_rest
from simulator.core.analysis.optimum import has_bottom
from simulator.core.errors import InputError
from simulator.core.learning.optimisers import OPTIMISERS
from simulator.core.model.problem import Problem
from simulator.scenario.sections import setting_named
from simulator.session.comparison.actions import clear_compared, start_race
from simulator.session.comparison.labels import run_name
from simulator.session.comparison.races import against_solvers
from simulator.session.frame import Frame
from simulator.session.starts import usual_rate
from simulator.ui import controls
from simulator.ui.chapters.descent.optimiser_working import (
    last_step_sentence,
    optimiser_rule,
    optimiser_working,
)
from simulator.ui.chapters.descent.pieces import NO_STEP, brief
from simulator.ui.chapters.descent.profile import profile
from simulator.ui.chapters.descent.rates import rate_slider
from simulator.ui.chapters.descent.screen import NEURONS, DescentChapter
from simulator.ui.chapters.descent.standings import standings, verdict
from simulator.ui.chapters.screen import Draw, Extra, Settings, Toolbar
from simulator.ui.commands import obeys
from simulator.ui.drawing.palette import ACCENT
from simulator.ui.drawing.picture import Dots, Key, Look, Picture
from simulator.ui.html import Content, command
from simulator.ui.views import sentences

RACE_STEPS = 40


class OptimisersChapter(DescentChapter):
    units = ("epoch",)
    looks_ahead = True

    def controls(self, frame: Frame) -> Toolbar:
        training = frame.problem.training
        optimiser = OPTIMISERS[training.optimiser]
        return [
            _surface_menu(frame),
            Extra(
                controls.menu(frame, "model.output", NEURONS)
                if frame.problem.objective.has_points
                else None,
                of_model=True,
            ),
            controls.menu(frame, "training.optimiser", _suitable(frame.problem)),
            controls.slider(frame, "training.damping") if optimiser.solves else None,
            rate_slider(frame) if optimiser.has_rate else None,
            controls.button(
                "Race",
                command("race_optimisers"),
                symbol="race",
                hint="Run this optimiser, steepest descent and the Newton family from this start",
                data_part="race",
            ),
        ]

    def settings(self, frame: Frame) -> Settings:
        on_data = frame.problem.objective.has_points
        uses_momentum = frame.problem.optimiser.uses_momentum
        training = [
            controls.choices(frame, "training.reduction") if on_data else None,
            controls.box(frame, "training.momentum") if uses_momentum else None,
            _stop_box(frame),
        ]
        neuron = self.neuron_settings(frame) if on_data else []
        display = [self.residuals_switch()] * on_data
        return Settings(self.surface.settings(frame), neuron, training, display)

    def surface_note(self, frame: Frame) -> Content:
        if frame.problem.objective.uses_conditioning:
            return controls.slider(frame, "training.conditioning")
        return super().surface_note(frame)

    def plane(self, frame: Frame, look: Look) -> Picture:
        """Every step here takes all the points at once, so none is ringed."""
        picture = super().plane(frame, look)
        picture.legend = [key for key in picture.legend if key.colour != ACCENT]
        picture.marks = [m for m in picture.marks if not (isinstance(m, Dots) and m.edge is ACCENT)]
        return picture

    def curve(self, frame: Frame, look: Look) -> Picture:
        picture = super().curve(frame, look)
        if picture.axes and frame.view.axis != "cost" and _counts_steps(frame):
            picture.axes, picture.whole = ("step", picture.axes[1]), (True, picture.whole[1])
        if not (frame.problem.objective.has_points or frame.compared):  # No points to name.
            picture.legend = [Key(run_name(frame.timeline, (), called=""), look.theme.ink)]
        return picture

    def own_tabs(self, frame: Frame) -> dict[str, Draw]:
        return {"Profile": profile, "Standings": standings}

    def heading(self, frame: Frame) -> tuple[str, str]:
        if not frame.problem.rule.suits_surfaces:
            return super().heading(frame)
        return "The next step", frame.problem.optimiser.label

    def working(self, frame: Frame) -> Markup:
        if not frame.problem.rule.suits_surfaces:
            return super().working(frame)
        if not len(frame.problem.train):
            return optimiser_rule(frame)
        return optimiser_working(frame, self.surface.axes(frame.state))

    def sentence(self, frame: Frame) -> str:
        if not _descends(frame):
            return super().sentence(frame)
        training, progress = frame.problem.training, frame.state.progress
        racing = any(compared_run.racing for compared_run in frame.compared)
        if progress.status == "diverged" and not has_bottom(frame.problem):
            return "A saddle has no bottom, so the weights ran off. Reset, and try Newton."
        if racing and progress.status in {"stopped", "diverged"}:
            return f"{sentences.stop_met(frame) or ''} {verdict(frame)}".lstrip()
        if racing and self._has_arrived():
            if not (moving := self._still_moving()):
                return verdict(frame)
            return (
                f"{OPTIMISERS[training.optimiser].label} has no step left to take. "
                f"The count of steps goes on for {moving}."
            )
        ending = sentences.ending(frame, "step" if _counts_steps(frame) else "epoch")
        return sentences.trouble(frame) or ending or last_step_sentence(frame)

    def totals(self, frame: Frame) -> list[tuple[str, str]]:
        progress = frame.state.progress
        scores = (pair for pair in super().totals(frame) if pair[0] not in {"epoch", "updates"})
        return [("steps", brief(progress.steps)), ("cost", brief(progress.cost)), *scores]

    def is_at_rest(self) -> bool:
        progress, training = self.session.state.progress, self.session.state.problem.training
        # A stop that was asked for is still reached, so that a scenario ends on its own numbers.
        asked = (
            progress.epochs < (training.stop_epochs or 0)
            and training.stop_epochs != self.session.run.race_stop
        )
        return not asked and self._has_arrived() and not self._still_moving()

    def _has_arrived(self) -> bool:
        session, problem = self.session, self.session.state.problem
        if not problem.rule.suits_surfaces or problem.obstacle or not session.timeline.can_step:
            return False
        rushing = session.playing and session.transport.rushing
        return has_come_to_rest(session.timeline, at_a_glance=rushing)

    def _still_moving(self) -> str:
        """The names of the racers that have more to do."""
        racers = self.session.run.racers
        return ", ".join(
            racer.label
            for racer in racers
            if not has_come_to_rest(racer.timeline, at_a_glance=True)
        )

    @obeys("play", instead=True)
    def do_play(self) -> None:
        if self.is_at_rest():
            self.context.notice = NO_STEP
        else:
            self.session.play()

    @obeys("pick_surface")
    def do_pick_surface(self, value: str) -> None:
        """Each surface brings a rate that suits it. Runs on the last one do not compare."""
        session = self.session
        session.set({"training.surface": value})
        if session.state.problem.objective.rate is None:
            rate = usual_rate(self.name, session.state.problem, session.recipe is not None)
            session.set({"training.rate": rate})
        clear_compared(self.session)
        self.surface.zoom, self.tab = 0, ""

    @obeys("race_optimisers")
    def do_race_optimisers(self) -> None:
        problem = self.session.state.problem
        if problem.obstacle:
            raise InputError(problem.obstacle)
        compared = {
            label: changes
            for label, changes in against_solvers(problem.training.optimiser).items()
            if changes["training.optimiser"] in _suitable(problem)
        }
        start_race(self.session, {"training.batch": "all"}, compared, stop_at=RACE_STEPS)
        self.tab = "Standings" if self.surface_is_large else "Surface"


def _suitable(problem: Problem) -> list[str]:
    has_residuals = problem.objective.has_residuals
    return [name for name, each in OPTIMISERS.items() if has_residuals or not each.needs_squares]


def _descends(frame: Frame) -> bool:
    """Whether there is a gradient to follow, in a single layer."""
    return frame.problem.rule.suits_surfaces and len(frame.problem.train) > 0


def _counts_steps(frame: Frame) -> bool:
    """A step is a whole epoch here, unless a scenario has brought a smaller batch."""
    return frame.problem.steps_per_epoch == 1


def _stop_box(frame: Frame) -> Markup:
    key, label = "training.stop_epochs", "Stop at step"
    if not _counts_steps(frame):
        return controls.box(frame, key)
    typed = str(frame.value(key) or "")
    box = controls.text_box(label, typed, command("set", key=key), placeholder="off")
    return controls.field(key, label, box, "Stops after this many steps. Empty never stops.")


def _surface_menu(frame: Frame) -> Markup:
    key = "training.surface"
    setting = setting_named(key)
    select = controls.dropdown(
        setting.label, setting.choices, frame.value(key), command("pick_surface")
    )
    return controls.field(key, setting.label, select, setting.help)
