"""What earlier releases wrote opens whole. The expected words are those that they showed."""

from pathlib import Path

from tests.page import Page

SAMPLES = Path(__file__).parents[1] / "scenario" / "samples"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def test_format_1s_stored_work_opens_in_every_chapter():
    page = Page().do("resume", work="old", head=sample("format-1.stored"), parts={})
    for each in (page, page.step().press("back").through_file()):
        assert "neurons 2 / 4 parameters 9 / 17 training accuracy 94.4%" in each.text("totals")
        assert "training wrong 3 of 18" in each.open("perceptron").text("totals")
        assert "loss E 0.7709" in each.open("delta").text("totals")
        assert [pin.timeline.state.progress.steps for pin in each.session.run.rivals] == [6]
        assert "5 of 1,000" in each.open("filter").text("totals")
        each.open("pruning")


def test_a_damaged_line_of_format_1_costs_only_its_chapter():
    first, _, *rest = sample("format-1.stored").split("\n")
    page = Page().do("resume", work="old", head="\n".join([first, '{"format":1,"da', *rest]))
    assert "partly damaged" in page.text("notice")
    assert (page.open("delta").state.progress.steps, "old" in page.stored) == (4, False)


def test_format_1s_link_has_its_curve_and_pin():
    page = Page().do("open_link", text=sample("format-1-pinned.link"))
    for each in (page, page.through_link()):
        assert [
            len(run.curve) for run in (each.session.timeline, each.session.run.rivals[0].timeline)
        ] == [5, 7]
        assert "pinned: rate µ 0.05" in each.legend()


def test_format_1s_pruned_file_goes_back_through_its_sizes():
    page = Page().do("load", text=sample("format-1-pruned.json"))
    assert [page.press("back").state.parameters for _ in range(2)] == [13, 17]
