"""The proofs are about the functions that the kernel calls. `make mutants` breaks them all."""

import pytest
from broken_formulas import FORMULAS, SoundProofs, mutants, name_of
from proved import runs

from certify.formulas.bounds import secant, squared_width
from certify.formulas.regret import exp3_regret_per_round
from certify.formulas.switch_box import baited_plays
from certify.symbolic.run import statements


@pytest.fixture(scope="module")
def sound():
    return SoundProofs([s for s in statements() if s.name == "bounds-secant"])


@pytest.mark.parametrize("source", list(mutants(secant)), ids=lambda source: source[-45:])
def test_a_broken_formula_fails_its_proof(sound, source):
    assert sound.first_to_fail(secant, source, sound.users(secant)) is not None


def test_a_formula_that_is_only_rewritten_fails_none(sound):
    same = "def secant(here, near, steps): return near * steps - here * (steps - 1)"
    assert sound.users(secant) and sound.first_to_fail(secant, same, sound.users(secant)) is None


def test_extremes_ends_and_each_result_are_broken():
    results = {source.rpartition("return ")[2] for source in mutants(baited_plays)}
    assert results >= {
        "(real.min(opening_plays, tau - rival_plays[1]), tau - rival_plays[0])",
        "(real.max(opening_plays, tau - rival_plays[0]), tau - rival_plays[0])",
        "(real.max(opening_plays, tau - rival_plays[1]), tau - rival_plays[0] + 1)",
    }


def test_constants_and_logarithms_are_broken():
    assert any("(CURVATURE / 2)" in source for source in mutants(exp3_regret_per_round))
    assert any("(lambda x: x)(clock)" in source for source in mutants(squared_width))


@pytest.mark.parametrize("formula", FORMULAS, ids=name_of)
def test_each_formula_has_mutants_and_a_statement_about_it(formula):
    assert next(mutants(formula), None)
    assert any(formula in run.formulas for run in runs().values())
