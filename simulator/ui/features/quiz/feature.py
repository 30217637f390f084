"""The Quiz dialog's commands. Its button is in the Share dialog, and the work is in `making`."""

from functools import cached_property
from typing import TYPE_CHECKING

from simulator.core.declaration import LARGEST_SEED, Setting
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.ui.choice import ViewChoice
from simulator.ui.commands import obeys
from simulator.ui.feature import Feature
from simulator.ui.html import Content
from simulator.ui.views.threshold import uses_threshold

if TYPE_CHECKING:
    from simulator.ui.features.quiz.making.dialog import Preview
    from simulator.ui.features.quiz.making.quiz import Quiz

VARIANTS = Setting(20, "Variants", "How many different questions.", bounds=(1, 500), whole=True)
SEED = Setting(0, "Seed", "Another seed gives other numbers.", bounds=(0, LARGEST_SEED), whole=True)


class QuizDialog(Feature):
    name, title = "quiz", "Quiz on one update"
    count = ViewChoice[int]("variants", VARIANTS.default, bounds=VARIANTS.bounds, whole=True)
    seed = ViewChoice[int]("seed", SEED.default, bounds=SEED.bounds, whole=True)

    def dialog(self, frame: Frame) -> Content:
        from simulator.ui.features.quiz.making.dialog import quiz_dialog

        return quiz_dialog(self._quiz(), self._preview)

    @obeys("open_quiz")
    def do_open_quiz(self) -> None:
        self.session.begin(Job("Choosing numbers", self._preview.finding(self._quiz())))
        self.context.dialog = self.name

    @obeys("quiz_variants")
    def do_quiz_variants(self, value: str) -> None:
        self.count = VARIANTS.parse(VARIANTS.label, value)

    @obeys("quiz_seed")
    def do_quiz_seed(self, value: str) -> None:
        self.seed = SEED.parse(SEED.label, value)
        self.do_open_quiz()

    @obeys("save_quiz")
    def do_save_quiz(self, form: str) -> None:
        from simulator.ui.features.quiz.making.dialog import saving

        self.session.begin(Job.export("Writing the quiz", saving(self._quiz(), form, self.context)))

    @cached_property
    def _preview(self) -> "Preview":
        from simulator.ui.features.quiz.making.dialog import Preview

        return Preview()

    def _quiz(self) -> "Quiz":
        from simulator.ui.features.quiz.making.quiz import Quiz

        frame, notation = self.session.frame(), self.context.notation
        return Quiz(frame.problem, self.count, self.seed, uses_threshold(frame), notation)
