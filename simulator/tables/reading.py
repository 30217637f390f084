"""Read a table from a file's bytes or from pasted text."""

from simulator.core.data.dataset import MOST_ROWS
from simulator.core.errors import InputError
from simulator.tables.columns import read_columns
from simulator.tables.layout import find_layout
from simulator.tables.records import find_separator, split_records
from simulator.tables.table import SEPARATORS, ReadOptions, Table
from simulator.tables.text import TOO_MANY_ROWS, read_text, split_lines


def read_table(content: bytes | str, options: ReadOptions | None = None) -> Table:
    """Read a table, or raise InputError: AmbiguousTableError if an answer would settle it."""
    options = options or ReadOptions()
    text, doubt = read_text(content, options.encoding)
    lines = split_lines(text)
    separator = SEPARATORS[options.separator] if options.separator else find_separator(lines)
    records = split_records(lines, separator)
    if not records:
        raise InputError("The table is empty.")
    layout = find_layout(records, lines, separator, options.header)
    if not layout.rows:
        raise InputError(" ".join(["The table has no rows of data.", *map(str, layout.skipped)]))
    if len(layout.rows) > MOST_ROWS:
        raise InputError(TOO_MANY_ROWS)
    columns, notes = read_columns(layout, separator, options.decimal)
    row_lines = tuple(row.line for row in layout.rows)
    notes = [*([doubt.question] if doubt else []), *layout.notes, *notes]
    return Table(columns, row_lines, layout.skipped, tuple(notes), doubt)
