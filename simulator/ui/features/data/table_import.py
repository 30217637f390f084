"""Files and pasted text: a scenario opens at once, and a table is shown before it is used."""

from base64 import b64decode
from codecs import BOM_UTF8
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

from simulator.core.data.dataset import Dataset
from simulator.core.data.presets import Recipe
from simulator.core.errors import InputError
from simulator.core.work import Work
from simulator.scenario.document import check_length
from simulator.scenario.links import unpack
from simulator.scenario.sections import setting_named
from simulator.session.frame import Frame
from simulator.session.jobs import Job
from simulator.tables import AmbiguousTableError, Choice, ReadOptions, Table, propose
from simulator.tables.encodings import WESTERN
from simulator.tables.points import dataset_of
from simulator.tables.proposal import every_input
from simulator.tables.reading import reading_table
from simulator.tables.samples import SAMPLES, Sample
from simulator.tables.selection import Selection, select
from simulator.tables.text import check_size
from simulator.tables.wav import check_wav_size, is_sound
from simulator.ui.commands import obeys
from simulator.ui.feature import Feature, PageContext
from simulator.ui.features.data import table_preview as view
from simulator.ui.features.data.data_sets import bring_points
from simulator.ui.features.data.signal_form import signal_form, use_signal
from simulator.ui.features.opening import open_document
from simulator.ui.features.share import FILE_STEM
from simulator.ui.html import Content, tag
from simulator.ui.numbers import counted
from simulator.ui.views.data_parts import data_tabs

_SLOW_TO_OPEN = 1_000_000  # Bytes.


@dataclass(frozen=True, eq=False)
class Draft:
    """A table on its way in. `fault` says why it got no further than it did."""

    name: str
    content: bytes | str
    options: ReadOptions
    sample: Sample | None = None
    table: Table | None = None
    choice: Choice | None = None
    fault: InputError | None = None
    doubt: AmbiguousTableError | None = None  # Of its encoding or sheet; later readings keep it.

    def read(self, options: ReadOptions) -> "Work[Draft]":
        draft = Draft(self.name, self.content, options, self.sample, doubt=self.doubt)
        try:
            table = yield from reading_table(self.content, options)
        except InputError as fault:
            if isinstance(fault, AmbiguousTableError) and fault.is_about_encoding:
                return replace(draft, fault=fault, doubt=fault)
            return replace(draft, fault=fault)
        draft = replace(draft, doubt=draft.doubt or table.doubt)
        try:
            return replace(draft, table=table, choice=propose(table))
        except InputError as fault:
            return replace(draft, table=table, fault=fault)

    @cached_property
    def outcome(self) -> tuple[Selection, Dataset] | InputError:
        if not (self.table and self.choice):
            return self.fault or InputError("There is no table yet.")
        try:
            chosen = select(self.table, self.choice)
            return chosen, dataset_of(chosen)
        except InputError as fault:
            return fault


class TableImport(Feature):
    name, title = "import", "Data"
    shows_own_table = True

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self._draft: Draft | None = None
        self._arriving = ""
        self._reading: tuple[Job, str] | None = None  # With the table's name.
        self._test_share = 0.0

    def dialog(self, frame: Frame) -> Content:
        job, name = self._reading or (None, "")
        arriving = name if job and job is self.session.job else self._arriving
        if arriving or not self._draft:
            return [data_tabs(self.name), view.invitation(arriving)]
        return [data_tabs(self.name), self._preview(self._draft)]

    @obeys("offer_file")
    def do_offer_file(self, name: str, size: int) -> None:
        """The page asks this first, so that a file past the limit is never read."""
        if _is_scenario_name(name):
            check_length(size, "file")
            self.context.notice = "Opening the file…" if size > _SLOW_TO_OPEN else ""
        elif is_sound(name):
            check_wav_size(size)
            self.context.notice = "Opening the sound…"
        else:
            check_size(size)
            self.session.pause()
            self.context.dialog, self._arriving = self.name, name

    @obeys("read_file")
    def do_read_file(self, name: str, base64: str | None) -> None:
        self._arriving = ""
        if base64 is None:
            raise InputError("The browser could not read that. Choose one file, not a folder.")
        content = b64decode(base64)
        if _is_scenario_name(name) or content.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
            if workspace := open_document(self.context, content, "file", "opening the file"):
                workspace.title = "" if name.startswith(FILE_STEM) else PurePath(name).stem[:200]
        elif is_sound(name, content):
            self.context.obey({"do": "read_sound", "name": name, "content": content})
        else:
            self._begin(name, content)

    @obeys("read_text")
    def do_read_text(self, values: dict[str, str]) -> None:
        text, start = values["text"], values["text"].lstrip()
        if start.startswith("{"):
            open_document(self.context, text, "pasted text", "the paste")
        elif start.startswith(("http://", "https://")):
            open_document(self.context, unpack(text), "link's content", "opening the link")
        else:
            self._begin("Pasted table", text)

    @obeys("read_sample")
    def do_read_sample(self, name: str) -> None:
        self._begin(SAMPLES[name].title, SAMPLES[name].text(), SAMPLES[name])

    @obeys("forget_table")
    def do_forget_table(self) -> None:
        self._draft = None

    @obeys("read_as")
    def do_read_as(self, option: str, value: str) -> None:
        if draft := self._draft:
            change: dict[str, Any] = {option: value or None}
            self._read(draft, replace(draft.options, **change))

    @obeys("pick_column")
    def do_pick_column(self, role: str, value: str) -> None:
        """Give a column a role. If it had one already, the two columns change places."""
        draft = self._draft
        if not (draft and draft.table and draft.choice):
            return
        old = draft.choice
        places: list[int | None] = [old.target, *old.inputs, None]
        place, column = view.ROLES.index(role), int(value) if value else None
        if column is not None and column in places:
            places[places.index(column)] = places[place]
        places[place] = column
        inputs = [index for index in places[1:] if index is not None]
        if not place and draft.table.columns[old.target].kind == "text":
            inputs = [at for at in inputs if at != old.target]  # A label, unless it is asked for.
        new = propose(draft.table, tuple(inputs) or None, places[0])
        task = old.task if new.target == old.target else new.task
        self._choose(inputs=new.inputs, target=new.target, task=task)

    @obeys("use_column")
    def do_use_column(self, column: int, value: str) -> None:
        if self._draft and (choice := self._draft.choice):
            others = tuple(at for at in choice.inputs if at != column)
            self._choose(inputs=(*others, column) if value == "true" else others or choice.inputs)

    @obeys("use_all_columns")
    def do_use_all_columns(self) -> None:
        if self._draft and self._draft.table and (choice := self._draft.choice):
            more = every_input(self._draft.table, choice.target)
            self._choose(inputs=tuple(dict.fromkeys((*choice.inputs, *more))))

    @obeys("pick_task")
    def do_pick_task(self, value: str) -> None:
        self._choose(task=value)

    @obeys("import_share")
    def do_import_share(self, value: str) -> None:
        self._test_share = setting_named("data.test_share").parse("Test share", value)

    @obeys("use_table")
    def do_use_table(self) -> None:
        if not (draft := self._draft):
            return
        if isinstance(draft.outcome, InputError):
            raise draft.outcome
        chosen, data = draft.outcome
        if not data.held_out.any():
            data = Recipe(test_share=self._test_share).split(data)
        self.session.pause()
        moved = bring_points(self.session, data, None, "import")
        told = [f"{counted(chosen.rows_used, 'row')} used, {chosen.rows_skipped:,} skipped.", moved]
        if self.session.state.problem.model.scaling:
            told.append("“Scale inputs” is on, so that the usual rates suit these numbers.")
        if draft.sample:
            told.append(view.credit(draft.sample))
        self.context.dialog, self.context.notice = "", " ".join(filter(None, told))

    @obeys("use_signal")
    def do_use_signal(self, values: dict[str, str]) -> None:
        if self._draft and self._draft.table:
            use_signal(self.session, self._draft.table, self._draft.name, values)
            self.context.dialog = ""

    def _begin(self, name: str, content: bytes | str, sample: Sample | None = None) -> None:
        options = ReadOptions(lone_column=not self.session.chapter.shares_points)
        self._read(Draft(name, content, options, sample), options)
        self.context.dialog, self._test_share = self.name, 0.0

    def _read(self, draft: Draft, options: ReadOptions) -> None:
        def work() -> Work[None]:
            read = yield from draft.read(options)
            yield 1.0
            _ = read.outcome  # Here, and not in the frame that shows it.
            yield 1.0
            self._draft = read

        self._reading = Job("Reading the table", work()), draft.name
        self.session.begin(self._reading[0])

    def _choose(self, **changes: Any) -> None:
        if self._draft and self._draft.choice:
            self._draft = replace(self._draft, choice=replace(self._draft.choice, **changes))

    def _preview(self, draft: Draft) -> Content:
        table, outcome = draft.table, draft.outcome
        parts = [view.source(draft.name, draft.sample)]
        if draft.doubt and not draft.doubt.is_about_encoding:
            parts.append(view.sheets(draft.doubt, table.sheet if table else draft.options.sheet))
        elif draft.doubt:
            assumed = WESTERN if table else None
            parts.append(view.encodings(draft.doubt, draft.options.encoding or assumed))
        if isinstance(outcome, AmbiguousTableError):
            return [parts, None if outcome.is_about_encoding else view.question(outcome)]
        if not table or self.session.chapter.shares_points:
            return [parts, self._as_points(draft)]
        instead = tag("summary", "Or use its rows as points, in another chapter")
        return [parts, signal_form(table), tag("details", instead, self._as_points(draft))]

    def _as_points(self, draft: Draft) -> Content:
        table, choice, outcome = draft.table, draft.choice, draft.outcome
        parts: list[Content] = []
        if table and choice:
            marked = not isinstance(outcome, InputError) and outcome[0].held_out.any()
            parts.append(view.columns(table, choice, None if marked else self._test_share))
        if isinstance(outcome, InputError):
            parts += [view.rows(table, choice) if table else None, view.fault(outcome)]
        elif table:
            theme = self.context.looks["dialog"].theme
            parts += [view.rows(table, choice, view.plot(outcome[1], theme)), view.tally(*outcome)]
        return [parts, view.closing(draft.options, ready=not isinstance(outcome, InputError))]


def _is_scenario_name(name: str) -> bool:
    return name.lower().endswith(".json")
