"""What `verify` loads is little, is no lenient reader, and is all in the manual's table."""

import re

import pytest
from support import ROOT

from benchmarks.trusted import loaded_by_verify

TOY = ROOT / "tests" / "stored" / "format-1" / "toy.json"


@pytest.fixture(scope="module")
def loaded():
    return loaded_by_verify(TOY)


def test_it_loads_at_most_3000_lines(loaded):
    assert 1000 < sum(loaded.lines.values()) <= 3000


def test_it_loads_no_reader_no_solver_and_no_other_checks(loaded):
    assert not {"yaml", "csv", "numpy", "cvxpy", "sympy", "z3"} & loaded.packages
    assert "msgspec" in loaded.packages
    unwanted = ("games/", "followers/", "formats/tree", "kernel/markets", "kernel/ucb/exploration")
    assert [path for path in loaded.lines if path.startswith(unwanted)] == []


def test_the_table_of_what_must_be_trusted_is_complete(loaded):
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    table = manual.partition("## What must be trusted")[2].partition("\n## ")[0]
    listed = tuple(re.findall(r"`(\w+/[\w/.]*)`", table))
    code = [path for path, lines in loaded.lines.items() if lines > 1 and path != "__init__.py"]
    assert [path for path in code if not path.startswith(listed)] == []
