"""The proofs are about the functions that the kernel calls: break one, and a proof fails."""

from functools import cache

import pytest
from broken_formulas import FORMULAS, mutants, on_symbols
from proved import runs

from certify.formulas.attack import margin


@cache
def users(formula):
    """The sound proofs that give it symbols, shortest first."""
    found = {s: run for s, run in runs().items() if formula in run.formulas}
    sound = [statement for statement, run in found.items() if run.outcome.failure is None]
    return sorted(sound, key=lambda statement: len(found[statement].outcome.steps))


def is_caught(formula, source):
    proofs = users(formula)
    with on_symbols(formula, source):
        for statement in list(proofs):
            if statement.check().failure is not None:
                proofs.insert(0, proofs.pop(proofs.index(statement)))  # likely to catch the next
                return True
    return False


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.__name__)
def test_every_broken_formula_fails_a_proof(formula):
    broken = list(mutants(formula))
    assert broken
    missed = [source for source in broken if not is_caught(formula, source)]
    assert not missed, "no proof notices:\n" + "\n".join(missed)


def test_a_formula_that_is_only_rewritten_fails_none():
    same = "def margin(q, l, v, tau, h): return q * l + tau * h - (q + tau) * v"
    assert users(margin) and not is_caught(margin, same)
