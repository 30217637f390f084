"""The choice of what the learning curve is drawn against, in the open chapter's own words."""

from markupsafe import Markup

from simulator.scenario.sections import setting_named
from simulator.session.frame import Frame
from simulator.ui import controls
from simulator.ui.html import command

_KEY = "view.axis"


def axis_choice(frame: Frame) -> Markup:
    """Where every step is one update, epochs and updates would draw the same curve."""
    if not frame.chapter.step:
        return controls.choices(frame, _KEY)
    setting, chosen = setting_named(_KEY), "cost" if frame.view.axis == "cost" else "epochs"
    options = {"epochs": f"{frame.chapter.step.title()}s", "cost": setting.choices["cost"]}
    row = controls.segments(_KEY, setting.label, options, chosen, command("set", key=_KEY))
    return controls.field(_KEY, setting.label, row, setting.help, "div")
