"""The dialog For slides. Its button is in the Share dialog, and the work is in `making`."""

from importlib import import_module

from simulator.core.errors import InputError
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.ui.commands import obeys
from simulator.ui.feature import Feature
from simulator.ui.html import Content
from simulator.ui.notation import region_in


class ForSlides(Feature):
    name, title = "slides", "For your slides"
    shows_own_table = True  # The LaTeX is in the reader's notation already.

    def dialog(self, frame: Frame) -> Content:
        from simulator.ui.features.slides.making.dialog import slides_dialog

        return slides_dialog(self._working(), self.context)

    @obeys("open_slides")
    def do_open_slides(self) -> None:
        import_module(f"{__package__}.making")  # So that a failed download is a refusal.
        self.context.dialog = self.name

    @obeys("save_working")
    def do_save_working(self, kind: str) -> None:
        """The page makes the PNG, from the SVG."""
        from simulator.ui.features.slides.making.picture import working_picture

        drawing = working_picture(self._working())
        self.context.tell_page("download", name=f"working.{kind}", text=drawing)

    @obeys("save_animation")
    def do_save_animation(self, plot: str) -> None:
        from simulator.ui.features.slides.making.animation import animating

        timeline = self.session.timeline
        if timeline.tick == timeline.first_tick:
            raise InputError("An animation shows the run up to here. Press Step or Play first.")
        self.session.begin(Job.export("Drawing the frames", animating(self.context, plot)))

    @obeys("gif_made")
    def do_gif_made(self, failure: str = "") -> None:
        self.context.notice = failure and f"The GIF could not be made: {failure}"

    def _working(self) -> str:
        return region_in(self.context.notation, "slides", self.context.working())
