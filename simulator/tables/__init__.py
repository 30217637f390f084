"""Tables as people save them: read one, choose its columns, and write one back."""

from simulator.tables.proposal import propose
from simulator.tables.reading import read_table
from simulator.tables.selection import Choice, Selection, select
from simulator.tables.table import AmbiguousTableError, Answer, Column, ReadOptions, Skipped, Table
from simulator.tables.writing import to_csv

__all__ = [
    "AmbiguousTableError",
    "Answer",
    "Choice",
    "Column",
    "ReadOptions",
    "Selection",
    "Skipped",
    "Table",
    "propose",
    "read_table",
    "select",
    "to_csv",
]
