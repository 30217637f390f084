"""The Share dialog: a link, a saved file, and tables, pictures and code to hand in."""

from simulator.scenario.document import Scenario, file_text, read_scenario
from simulator.scenario.links import PRACTICAL_LINK, LinkTooLongError, write_link
from simulator.session.frame import Frame
from simulator.ui.controls import button, text_box
from simulator.ui.feature import Desk, Feature
from simulator.ui.features.exports import export_buttons
from simulator.ui.html import Content, command, tag
from simulator.ui.views.data_parts import LOCAL_ADDRESS, copy_row, file_button, section

_LINK_HOLDS = "Opens these points, settings, weights and curves, ready for the same next step."


class Share(Feature):
    name, title = "share", "Share and save"

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._link = ""
        self._link_of: Scenario | None = None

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
                    "Holds the same as a link, and suits large data. Open it here or drop it in.",
                ),
            ),
            export_buttons(frame, self.desk.pictures),
        ]

    def do_share(self) -> None:
        self.session.pause()
        self.desk.dialog = self.name

    def do_start_afresh(self) -> None:
        self.session.load(read_scenario({"format": 1}), "starting afresh")
        self.desk.dialog = ""

    def do_save_file(self) -> None:
        name = f"perceptron-lab-{self.session.view.chapter}.json"
        self.desk.tell_page("download", name=name, text=file_text(self.session.scenario()))

    def _link_controls(self) -> list[Content]:
        scenario = self.session.scenario()
        if scenario != self._link_of:
            self._link_of = scenario
            try:
                self._link = write_link(scenario)
            except LinkTooLongError:
                self._link = ""
        if not self._link:
            return [tag("p.callout", "These points are too many for a link. Save a file instead.")]
        box = text_box("Link", readonly=True, data_fragment=self._link)
        note = tag("p.note", _LINK_HOLDS)
        if len(self._link) > PRACTICAL_LINK:
            note = tag(
                "p.callout",
                f"This link has over {len(self._link) // 1000 * 1000:,} characters, and mail or "
                "chat may cut it short. Save a file to be safe.",
            )
        embed = button("Embed…", command("open", name="embed"))
        return [copy_row(box, "Copy link", embed), note, LOCAL_ADDRESS]
