"""What a view wants drawn, in the plot's own units. Most fields take one value or an array."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from simulator.core.arrays import Array, Matrix
from simulator.core.data.dataset import Extent
from simulator.ui.drawing.palette import CLEAR, THEMES, Theme
from simulator.ui.html import EMPTY

Size = tuple[float, float]
Leg = list[Matrix]  # Paths that are travelled together: a row (x, y) for each point, in pixels.
USUAL_SIZES: dict[str, Size] = {
    "main": (490, 490),
    "side": (420, 310),
    "curve": (730, 110),
    "dialog": (640, 260),
}
# With many points, each of these layers has a canvas of its own, painted only when it changes.
OVER_PLANE = "dots", "top_dots"


@dataclass(frozen=True)
class Look:
    """What a view knows of the screen."""

    size: Size  # Of the plot's frame, in CSS pixels.
    theme: Theme = THEMES["light"]
    zoom: float = 1.0  # Marks are drawn this much larger, as the type is on a projector.


@dataclass(frozen=True, eq=False)
class Image:
    colours: Array  # [row from the bottom, column]
    extent: Extent


@dataclass(frozen=True, eq=False)
class Area:
    x: Any
    y: Any
    colour: int


@dataclass(frozen=True, eq=False)
class Segments:
    ends: Matrix  # A row (x0, y0, x1, y1) each.
    colour: Any
    width: Any = 1.5
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    x: Any
    y: Any
    colour: int
    width: float = 2
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Dots:
    x: Any
    y: Any
    colour: Any
    size: Any = 8
    shape: Any = 0  # An index into palette.SHAPES.
    edge: Any = CLEAR
    edge_width: Any = 1
    top: bool = False  # For the few that move, so that the many that do not are not sent again.
    angle: Any = 0


@dataclass(frozen=True)
class Arrow:
    start: Sequence[float]
    end: Sequence[float]
    colour: int
    width: float = 2


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: str
    style: str = ""  # CSS classes: left, right, above, below; accent, muted, chip.
    of: str = ""  # The weight or neuron that it is about, as views/pointing.py names them.


@dataclass(frozen=True)
class Key:
    """A legend entry. `mark` is line, dashed, arrow, area, ring, halo, cross or one of SHAPES."""

    text: str
    colour: int
    mark: str = "line"


@dataclass(frozen=True, eq=False)
class Series:
    """The numbers behind a line, for export. Its marks may be striped, or leave the frame."""

    name: str
    x: Any
    y: Any
    steps: Any = None  # The step of each point, where neither axis tells it.


Mark = Image | Area | Segments | Line | Dots | Arrow | Label


@dataclass(eq=False)
class Picture:
    """Marks are stacked by kind, in the order of the classes above, then in the order given."""

    extent: Extent = (0, 1, 0, 1)
    marks: list[Mark] = field(default_factory=list)
    legend: list[Key] = field(default_factory=list)
    title: str = ""
    axes: tuple[str, str] | None = None  # Their names; None draws no axes.
    log_y: bool = False
    whole: tuple[bool, bool] = (False, False)  # Whether each axis counts things.
    overlay: Markup = EMPTY  # HTML over the frame: buttons placed in percent, or a table.
    spots: Markup = EMPTY  # From views/spots.py: what can be pointed at, under the labels.
    # "hover" reports the pointer's moves; "drag" keeps a finger from scrolling; "turn" gives the
    # arrow keys to the command of that name; "pick" gives a dialog's plot the keyboard's cursor.
    gestures: str = ""
    describe: Callable[[float, float], str] | None = None  # What that cursor says of a place.
    series: list[Series] = field(default_factory=list)
    series_axes: tuple[str, str] | None = None  # Their names, if not those of `axes`.
    on_paper: Callable[[], list[Mark]] | None = None  # The marks for a file, if HTML hides them.
    glides: bool = False  # Whether a step is shown by drawing it for the weights on the way.
    journey: Callable[[], list[Leg]] | None = None  # The way that the step on show travels.
