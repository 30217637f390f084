"""Other runs shown beside the student's own: pinned as they ended, or racing alongside."""

from dataclasses import dataclass

from simulator.core.state import State
from simulator.core.timeline import Timeline

MOST_RIVALS = 4


@dataclass(frozen=True)
class Rival:
    label: str
    timeline: Timeline
    racing: bool = False

    def keep_up(self, leader: State) -> None:
        """Move to the leader's epoch, so that both have seen the same points."""
        timeline = self.timeline
        tick = int(leader.epoch * timeline.state.problem.steps_per_epoch + 1e-9)
        if tick < timeline.tick:
            timeline.jump_to(tick)
        timeline.advance(tick - timeline.tick)
