"""Public data sets that ship with the package. README.md here gives their sources."""

from dataclasses import dataclass
from importlib.resources import files

from simulator.tables.reading import read_table
from simulator.tables.table import Table


@dataclass(frozen=True)
class Sample:
    """A shipped table, with the credit to show beside it."""

    title: str
    file: str
    credit: str
    licence: str

    def text(self) -> str:
        """The file's content."""
        return files(__name__).joinpath(self.file).read_text(encoding="utf-8")

    def read(self) -> Table:
        """The table, ready for `propose` and `select`."""
        return read_table(self.text())


SAMPLES = {
    "iris": Sample(
        title="Iris",
        file="iris.csv",
        credit="Edgar Anderson's measurements, published by R. A. Fisher (1936); from scikit-learn",
        licence="BSD 3-Clause",
    ),
    "penguins": Sample(
        title="Palmer penguins",
        file="penguins.csv",
        credit="Kristen Gorman and Palmer Station LTER; published by Horst, Hill and Gorman (2020)",
        licence="CC0 1.0",
    ),
}
