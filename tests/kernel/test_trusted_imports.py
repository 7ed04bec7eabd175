"""The kernel reaches only the standard library, the model and the formulas."""

import ast
import sys

import pytest
from support import ROOT

pytestmark = pytest.mark.spares_mutants

TRUSTED = ("kernel", "formulas", "model")
EXACT = ("ceil", "comb", "floor", "gcd", "isqrt", "lcm", "prod")
FILES = sorted(path for name in TRUSTED for path in (ROOT / "certify" / name).rglob("*.py"))


def untrusted(source):
    """Imports from elsewhere, and those of `math` that give floats."""
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        for name in names:
            first, second, *_ = [*name.split("."), ""]
            is_ours = first == "certify" and second in TRUSTED
            is_inexact = first == "math" and second not in EXACT
            if is_inexact or not (is_ours or first in sys.stdlib_module_names):
                yield name


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_trusted_code_imports_nothing_else(path):
    assert not list(untrusted(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "line", ["import numpy", "from certify.games import sse", "from math import log"]
)
def test_the_rule_can_fail(line):
    assert list(untrusted(f"def f():\n    {line}"))
