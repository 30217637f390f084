"""Work under a time limit is done once, over several tries, and always ends."""

import pytest

from simulator.core.time_limit import TimeLimit, Unfinished, outcome


def tries(ask):
    """What it gives with no time to spare, and how many tries that takes."""
    limit = TimeLimit()
    for count in range(1, 100):
        try:
            with limit.until(0, is_retry=count > 1):
                return ask(), count
        except Unfinished:
            pass
    pytest.fail("It never ends.")


@pytest.fixture
def pieces():
    return []


@pytest.fixture
def summing(pieces):
    def work(count, _owner=None):
        for piece in range(count):
            pieces.append(piece)
            yield piece / count
        return sum(range(count))

    return work


def test_no_piece_is_done_twice(summing, pieces):
    assert tries(lambda: (outcome(summing, 3), outcome(summing, 4))) == ((3, 6), 8)
    assert pieces == [0, 1, 2, 0, 1, 2, 3]


def test_work_that_is_never_asked_for_again_does_not_hold_the_caller_for_ever(summing):
    assert tries(lambda: outcome(summing, 5, object())) == (10, 2)


def test_outside_the_limit_work_is_done_at_once(summing):
    with pytest.raises(Unfinished), TimeLimit().until(0, is_retry=False):
        outcome(summing, 5)
    assert outcome(summing, 5) == 10
