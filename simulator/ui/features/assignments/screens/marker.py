"""The dialog in which a lecturer marks hand-ins. web/page/hand-ins.js brings the files."""

from base64 import b64decode
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import IO

from markupsafe import Markup

from simulator.core.errors import InputError
from simulator.core.work import Work
from simulator.lessons.homework.files import LARGEST_ZIP, MOST_FILES, File
from simulator.lessons.homework.marking import Marks, marking
from simulator.lessons.homework.questions import Assignment
from simulator.lessons.lesson import Lesson, is_lesson, lesson_from
from simulator.scenario.document import parse_json
from simulator.session.jobs import Job
from simulator.ui.controls import button
from simulator.ui.feature import PageContext
from simulator.ui.features.assignments.screens import report
from simulator.ui.features.assignments.screens.answering import stem
from simulator.ui.html import Content, command, tag
from simulator.ui.numbers import counted
from simulator.ui.views.data_parts import section

_MOST_ROWS = 50


class Marker:
    def __init__(self, context: PageContext) -> None:
        self._context = context
        self._assignment: Assignment | None = None
        self._source = ""  # The name of its file.
        self._sizes: dict[str, int] = {}  # Of every file, by path.
        self._contents: dict[str, bytes] = {}  # Of those that were worth reading.
        self._offered: dict[str, int] = {}
        self._pieces: dict[str, list[bytes]] = {}
        self._marks: Marks | None = None

    def use(self, lesson: Lesson, source: str) -> None:
        assignment = Assignment(lesson)
        assignment.check()
        self._assignment, self._source = assignment, source
        self.mark()

    def expect(self, sizes: dict[str, int]) -> None:
        """Asks the page for those files that could be hand-ins, so that no other is read."""
        files = [self._file(path, size) for path, size in (self._sizes | sizes).items()]
        wanted = {file.path: file.size for file in files if not file.fault}
        if len(files) > MOST_FILES or sum(wanted.values()) > LARGEST_ZIP:
            raise InputError(
                f"The page takes up to {MOST_FILES:,} files, and {LARGEST_ZIP // 10**6} MB in all. "
                "Unpack any zip and drop the folder, or use perceptron-lab mark."
            )
        self._offered, self._pieces = sizes, {}
        self._context.tell_page("hand-ins-wanted", paths=[path for path in sizes if path in wanted])

    def take(self, pieces: list[list[str]], *, last: bool) -> None:
        for path, base64 in pieces:
            self._pieces.setdefault(path, []).append(b64decode(base64))
            if sum(map(len, self._pieces[path])) > min(self._offered.get(path, 0), LARGEST_ZIP):
                del self._pieces[path]
                raise InputError("A file changed while it was being read. Drop it again.")
        if not last:
            return
        sizes, contents = self._offered, {path: b"".join(p) for path, p in self._pieces.items()}
        self._offered, self._pieces = {}, {}
        if lesson := _lone_lesson(sizes, contents):
            self.use(lesson, next(iter(sizes)))
        else:
            self._sizes, self._contents = self._sizes | sizes, self._contents | contents
            self.mark()

    def mark(self) -> None:
        self._marks = None
        if self._assignment and self._sizes:
            self._context.session.begin(Job("Marking", self._marking(self._assignment)))

    def clear(self) -> None:
        self._context.session.pause()
        self._sizes, self._contents, self._marks = {}, {}, None

    def save(self, kind: str) -> None:
        if marks := self._marks:
            write = {"csv": report.marks_csv, "txt": report.report}[kind]
            name = f"{stem(marks.assignment.title)}-marks.{kind}"
            self._context.tell_page("download", name=name, text=write(marks))

    def dialog(self) -> Content:
        chosen: Content = "Choose its file, as Share lesson saved it."
        if assignment := self._assignment:
            about = [counted(len(assignment.places), "question"), *filter(None, [self._source])]
            chosen = [tag("b", assignment.title), f" ({', '.join(about)})"]
        inputs = (
            _chooser("Choose a folder…", webkitdirectory=True),
            _chooser("Choose a zip or files…", multiple=True),
        )
        clear = button("Clear", command("clear_hand_ins"), style="quiet") if self._sizes else None
        invitation = (
            "Drop more hand-ins here"
            if self._sizes
            else "Drop a folder of hand-ins here, or the zip from Moodle or Canvas"
        )
        return [
            section(
                "Assignment",
                tag("div.row.chosen", tag("p", chosen), _chooser("Choose the assignment…")),
            ),
            tag(
                "div.drop-zone" + ".filled" * bool(self._sizes),
                tag("p", invitation),
                tag("div.row", inputs, clear),
            ),
            tag("div.marking-status", self._status(), role="status"),
            _results(self._marks) if self._marks else None,
        ]

    def _status(self) -> Content:
        if self._marks:
            return tag("b", report.summary(self._marks))
        if self._offered:
            return "Reading the files…"
        if not self._sizes or self._context.session.job:
            return None
        if not self._assignment:
            return f"{counted(len(self._sizes), 'file')} waiting. Now choose the assignment."
        return button("Mark", command("mark_hand_ins"), style="primary")

    def _marking(self, assignment: Assignment) -> Work[None]:
        files = [self._file(path, size) for path, size in self._sizes.items()]
        self._marks = yield from marking(assignment, files)

    def _file(self, path: str, size: int) -> File:
        return File(path, size, partial(self._open, path))

    def _open(self, path: str) -> IO[bytes]:
        if path not in self._contents and self._sizes[path]:
            raise OSError
        return BytesIO(self._contents.get(path, b""))


def _lone_lesson(sizes: dict[str, int], contents: dict[str, bytes]) -> Lesson | None:
    """Never one from among the hand-ins, where a student could have put their own."""
    document, (path, *others) = None, sizes or [""]
    if not others and "/" not in path and not path.lower().endswith(".zip"):
        with suppress(InputError):
            document = parse_json(contents.get(path, b""))
    return lesson_from(document) if is_lesson(document) else None


def _chooser(label: str, **attributes: bool) -> Markup:
    field = tag("input.unseen", type="file", data_hand_ins=True, **attributes)
    return tag("label.button.file", field, label)


def _results(marks: Marks) -> Content:
    slips = report.commonest_slips(marks)
    noted = [(each.path, each.note) for each in marks.marked if each.note]
    unmarked = [(each.path, f"{each.kind.title()}. {each.reason}") for each in marks.unmarked]
    saves = (
        button(
            "Save marks (CSV)",
            command("save_marks", kind="csv"),
            symbol="download",
            style="primary",
        ),
        button("Save this report", command("save_marks", kind="txt"), symbol="download"),
    )
    return [
        tag("div.fields", saves),
        _listed(
            "Commonest slips",
            [(f"Question {n}: {counted(count, 'student')}", slip) for count, n, slip in slips],
        ),
        _listed("To look into", noted),
        _listed("Not marked", unmarked),
    ]


def _listed(title: str, rows: list[tuple[str, str]]) -> Content:
    items = (
        [tag("dt", report.printable(term)), tag("dd", report.printable(words))]
        for term, words in rows[:_MOST_ROWS]
    )
    rest = len(rows) - _MOST_ROWS
    more = tag("p.note", f"The report lists {rest:,} more.") if rest > 0 else None
    return section(title, tag("dl.findings", items), more) if rows else None
