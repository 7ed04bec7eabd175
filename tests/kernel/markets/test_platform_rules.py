"""The rules that a platform declares are refused unless the audit can follow them."""

from dataclasses import replace
from fractions import Fraction

import pytest

from certify.kernel.markets.values import DEFAULT_TOLERANCE, PlatformRules
from certify.model import limits
from certify.model.errors import FieldError

ONE = Fraction(1)
GGTM = PlatformRules("ggtm", 100, ONE, theta=(ONE,))
OPTGTM = PlatformRules("optgtm", 100, ONE, radius=ONE)


def test_the_default_tolerance_is_the_documented_one():
    assert Fraction("1e-9") == DEFAULT_TOLERANCE


@pytest.mark.parametrize(("allowed", "refused"), [(2, 1), (limits.HORIZON, limits.HORIZON + 1)])
def test_the_ends_of_the_horizon(allowed, refused):
    assert replace(GGTM, horizon=allowed).horizon == allowed
    with pytest.raises(FieldError, match="horizon"):
        replace(GGTM, horizon=refused)


@pytest.mark.parametrize("name", ["tolerance", "radius", "sigma", "theta_norm"])
def test_no_size_is_negative(name):
    with pytest.raises(FieldError, match=f"{name}: must be 0 or more"):
        replace(OPTGTM, **{name: Fraction(-1, 2)})


@pytest.mark.parametrize("power", [1, -1])
def test_a_number_may_be_as_long_as_a_quotient_of_two_inputs(monkeypatch, power):
    monkeypatch.setattr(limits, "INPUT_DIGITS", 2)
    monkeypatch.setattr(limits, "EXPONENT", 3)
    longest = Fraction(10**10)
    assert replace(GGTM, theta=(longest**power,)).theta == (longest**power,)
    with pytest.raises(FieldError, match="longer than any flag"):
        replace(GGTM, theta=((longest + 1) ** power,))


def test_only_optgtm_with_a_sigma_takes_a_bound_on_theta():
    assert replace(GGTM, sigma=ONE).theta_norm is None
    assert replace(OPTGTM, sigma=ONE, theta_norm=ONE).theta_norm == ONE
    with pytest.raises(FieldError, match="optgtm needs it"):
        replace(OPTGTM, sigma=ONE)
    with pytest.raises(FieldError, match="only for optgtm with a sigma"):
        replace(OPTGTM, theta_norm=ONE)


@pytest.mark.parametrize("name", ["radius_growth", "ridge"])
def test_the_options_of_optgtm(name):
    optimistic = PlatformRules("optgtm", 100, Fraction(0), radius=Fraction(1))
    for rules, value, cause in (
        (PlatformRules("ggtm", 100, Fraction(0), (Fraction(1),)), 1, "only for optgtm"),
        (optimistic, -1, "0 or more"),
        (optimistic, Fraction(1, 10**9999), "longer than"),
    ):
        with pytest.raises(FieldError, match=cause):
            replace(rules, **{name: Fraction(value)})
    assert replace(optimistic, **{name: Fraction(1)}).penalty == 1
    with pytest.raises(FieldError, match="ridge: must be above 0"):
        replace(optimistic, ridge=Fraction(0))
