"""The Share dialog: a link, a saved file, and tables, pictures and code to hand in."""

from simulator.scenario.links import PRACTICAL_LINK, LinkTooLongError
from simulator.session.frame import Frame
from simulator.session.record.documents import file_text
from simulator.session.undo import RESULTS
from simulator.session.workspace import Workspace
from simulator.ui.commands import obeys
from simulator.ui.controls import button, text_box
from simulator.ui.feature import Feature
from simulator.ui.features.exports import export_buttons
from simulator.ui.html import Content, command, tag
from simulator.ui.views.data_parts import LOCAL_ADDRESS, copy_row, export_row, file_button, section

FILE_STEM = "perceptron-lab"
_LINK_HOLDS = "Opens this chapter’s points, settings and runs, ready for the same next step."
_LINK_LACKS = "It has the settings of Trials, but not the results."
_FOR_TEACHING = section(
    "For teaching",
    export_row(
        "Slides", "LaTeX, GIF", button("Make…", command("open_slides"), aria_label="Make slides")
    ),
    export_row(
        "Quiz", "on one update", button("Make…", command("open_quiz"), aria_label="Make a quiz")
    ),
)


class Share(Feature):
    name, title = "share", "Share and save"

    def action(self, frame: Frame) -> Content:
        return button("Share", command("share"), symbol="share", data_part="share")

    def dialog(self, frame: Frame) -> Content:
        afresh = button(
            "Start afresh",
            command("start_afresh"),
            symbol="reset",
            style="quiet end",
            hint="Back to the opening screen in every chapter. Undo brings your work back.",
        )
        files = button("Save file", command("save_file"), symbol="download")
        return [
            section("Link", *self._link_controls()),
            section(
                "File",
                tag("div.fields", files, file_button("Open file…"), afresh),
                tag(
                    "p.note",
                    "Holds everything, in every chapter. Open it here or drop it in.",
                ),
            ),
            export_buttons(frame, self.context.pictures, _FOR_TEACHING),
        ]

    @obeys("share")
    def do_share(self) -> None:
        self.session.pause()
        self.context.dialog = self.name

    @obeys("start_afresh")
    def do_start_afresh(self) -> None:
        self.session.open(Workspace.opening(), "starting afresh")
        self.context.dialog = ""

    @obeys("save_file")
    def do_save_file(self) -> None:
        name = f"{FILE_STEM}-{self.session.view.chapter}.json"
        self.context.tell_page("download", name=name, text=file_text(self.session.workspace))

    def _link_controls(self) -> list[Content]:
        try:
            link, thinning = self.context.links.of(self.session.workspace)
        except LinkTooLongError:
            what = (
                "These points are too many"
                if self.session.chapter.shares_points
                else "Your signal is too long"
            )
            return [tag("p.callout", f"{what} for a link. Save a file instead.")]
        box = text_box("Link", readonly=True, data_fragment=link)
        has_results = any(getattr(self.session.workspace, name) for name in RESULTS)
        words = _LINK_HOLDS, thinning.leaves_out, _LINK_LACKS * has_results
        note = tag("p.note", " ".join(filter(None, words)))
        if len(link) > PRACTICAL_LINK:
            note = tag(
                "p.callout",
                f"This link has over {len(link) // 1000 * 1000:,} characters, and mail or "
                "chat may cut it short. Save a file to be safe.",
            )
        embed = button("Embed…", command("open", name="embed"))
        return [copy_row(box, "Copy link", embed), note, LOCAL_ADDRESS]
