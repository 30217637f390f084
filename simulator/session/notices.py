"""What a student is told when a command did more than they asked."""

from simulator.core.model.state import State
from simulator.scenario.chapters import CHAPTERS
from simulator.scenario.sections import setting_named
from simulator.session.comparison.labels import changed_settings

POINTS_AHEAD = "You have gone back to before a change to the points. Go forwards to get it back."
POINTS_DROPPED = (
    "That dropped your later change to the points. To get it back, Undo and go forwards."
)
STEP_CUT_SHORT = "The last Step was stopped before it had finished."
EXPORT_CUT_SHORT = "The file that was being made was not saved. Ask again, and let it finish."
WEIGHTS_DROPPED = "Reset went back to the starting weights. Undo brings back those you set by hand."
PINS_DROPPED = "The race has taken the place of your pinned runs. Undo brings them back."
ON_OWN_POINTS = "The chapters share the points that you changed. Back has this run on its old ones."
RACER_LEFT = "A run that cannot take that setting has left the race."


def change_of(key: str) -> str:
    """What Undo calls the change of a setting."""
    return f"the change of “{setting_named(key).label}”"


def taken_back_elsewhere(done: str, label: str, chapter: str) -> str:
    return f"{done}: {label}. You are now in the {CHAPTERS[chapter].label} chapter."


def new_points(before: State, now: State, compared: int, elsewhere: list[str]) -> str:
    """The settings that came with other data, and the runs that went with the old."""
    changed = ", ".join(changed_settings(before, now))
    said = [f"To suit these points, now using: {changed}."] if changed else []
    if compared:
        said.append("The pinned and racing runs were cleared; Undo brings them back.")
    if elsewhere:
        names = " and ".join(CHAPTERS[chapter].label for chapter in elsewhere)
        said.append(
            f"The chapters share their points, so {names} will start afresh unless you Undo."
        )
    return " ".join(said)
