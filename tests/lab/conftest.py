import json
import signal

import pytest
from support import IS_DEEP, TOY_GAME

from certify.lab import search


@pytest.fixture
def saved(tmp_path):
    """Writes an instance, by default a short toy game, and gives its path."""

    def save(**keys):
        path = tmp_path / "game.json"
        keys = {**TOY_GAME, "horizon": 2000, "ucb": {"c": "0.2"}, **keys}
        path.write_text(json.dumps(keys, ensure_ascii=False), encoding="utf-8")
        return path

    return save


@pytest.fixture
def short_search(monkeypatch):
    """The least that a search spends, and in a table a token of one."""
    if not IS_DEEP:
        monkeypatch.setattr(search, "search_runs", lambda pairing, brief: 8 if brief else 36)


@pytest.fixture
def ctrl_c():
    """Presses Ctrl-C, which a test run that was started in the background would ignore."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)
