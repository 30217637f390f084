"""Whether an answer is right, and if not, which of the usual slips would explain it."""

from dataclasses import dataclass

from simulator.core.prediction.exercise import Question
from simulator.core.prediction.figures import NOISE, Paper

_MOST_DECIMALS = 12
_SUBTLE = ("updated-weight", "updated-weights")  # These often move a delta less than rounding does.


@dataclass(frozen=True)
class Mark:
    question: Question
    typed: float | None  # None if it was left empty.
    right: bool
    slip: str = ""  # One of the question's slips, or "rounding"; empty if nothing explains it.

    @property
    def wrong(self) -> bool:
        return self.typed is not None and not self.right


def mark(question: Question, typed: float | None, digits: int) -> Mark:
    """Accepts the exact answer, and whatever working to `digits` decimals could make of it.

    Nothing past the question's limit is accepted, and so no answer of the wrong sign.
    """
    if typed is None:
        return Mark(question, None, right=False)
    answer = question.answer.value
    noise = 1000 * NOISE * (1 + abs(answer))
    allowed = min(max(question.answer.slack, Paper(digits).half_unit) + noise, question.limit)
    decimals = next((n for n in range(_MOST_DECIMALS) if round(typed, n) == typed), _MOST_DECIMALS)
    own_rounding, off = Paper(decimals).half_unit + noise, abs(typed - answer)
    gaps = {slip: abs(typed - value) for slip, value in question.slips.items()}
    if off <= allowed:
        # Extra decimals that spell out a slip's value exactly are no accident of rounding.
        telling = decimals > digits + 1 and off > 10 * own_rounding
        slip = next((s for s in _SUBTLE if telling and gaps.get(s, off) <= own_rounding), "")
        return Mark(question, typed, not slip, slip)
    near = max(allowed, min(own_rounding, Paper(digits).half_unit))
    # A slip that this rounding cannot tell from the answer explains nothing.
    gaps = {slip: gap for slip, gap in gaps.items() if gap < off and off > near}
    fitting = [slip for slip, gap in gaps.items() if gap <= near * (1 + (slip == "double"))]
    # Slips that give the same value are listed likeliest first, and `min` keeps the first.
    slip = min(fitting, key=lambda name: round(gaps[name], _MOST_DECIMALS), default="")
    if not slip and (off <= near or (decimals and off <= own_rounding)):
        slip = "rounding"
    return Mark(question, typed, right=False, slip=slip)
