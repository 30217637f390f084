"""Makes every core of this machine half as fast, for a while. It needs Linux, and root.

An ordinary busy loop takes a share that depends on how the scheduler groups and places threads.
A real-time one on each core takes every other millisecond, whatever else runs.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_PERIOD = 0.002  # Seconds.


@contextmanager
def half_speed() -> Iterator[None]:
    with ExitStack() as loops:
        for core in os.sched_getaffinity(0):
            loop = loops.enter_context(subprocess.Popen([sys.executable, __file__]))
            loops.callback(loop.kill)
            os.sched_setaffinity(loop.pid, [core])
            os.sched_setscheduler(loop.pid, os.SCHED_FIFO, os.sched_param(1))
        yield


def _take_half() -> None:
    parent = os.getppid()
    while os.getppid() == parent:
        if (phase := time.monotonic() % _PERIOD) > _PERIOD / 2:
            time.sleep(_PERIOD - phase)


if __name__ == "__main__":
    _take_half()
