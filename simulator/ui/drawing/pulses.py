"""Pulses that run along paths, one leg after another. web/styles/60-motion.css moves them."""

from markupsafe import Markup

from simulator.core.arrays import Matrix
from simulator.ui.drawing.picture import Leg, Look
from simulator.ui.html import tag


def pulses(legs: list[Leg], look: Look, seconds: float) -> Markup:
    """`seconds` is for each leg."""
    width, height = look.size

    def path(points: Matrix) -> Markup:
        places = "L".join(f"{x:.0f} {height - y:.0f}" for x, y in points.tolist())
        return tag("path", d=f"M{places}", pathLength=1)

    groups = (
        tag(
            "g",
            map(path, leg),
            stroke_width=f"{look.zoom * min(max(16 / len(leg) ** 0.5, 2), 6):.1f}",
            style=f"--leg:{index}",
        )
        for index, leg in enumerate(legs)
    )
    return tag(
        "svg.pulses",
        groups,
        viewBox=f"0 0 {width:g} {height:g}",
        preserveAspectRatio="none",
        aria_hidden="true",
        style=f"--seconds:{seconds:.3f}s",
    )
