import socket

import pytest

from simulator.cli import main
from simulator.commands import port


@pytest.fixture
def taken(monkeypatch):
    """A listening socket, whose port stands in for the lab's own."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setattr(port, "OWN_PORT", listener.getsockname()[1])
        yield listener


def test_the_own_port_is_used_when_it_is_free(taken, capsys):
    taken.close()
    assert port.chosen_port(None) == port.OWN_PORT
    assert capsys.readouterr().err == ""


@pytest.mark.usefixtures("taken")
def test_a_free_port_takes_its_place_with_a_word_about_my_work(capsys):
    assert port.chosen_port(None) == 0
    assert f"Port {port.OWN_PORT} is taken" in capsys.readouterr().err


@pytest.mark.usefixtures("taken")
def test_a_port_that_was_asked_for_is_not_replaced(capsys):
    assert main(["--no-browser", "--port", str(port.OWN_PORT)]) == 2
    assert "free one" not in capsys.readouterr().err
