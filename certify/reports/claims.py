"""The bounds on any leader, with their exact numbers and what they rest on."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.followers.certifier import certifier_of
from certify.kernel.game.bounds import bases
from certify.kernel.game.values import Bounds
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages.page import Claim
from certify.pages.words import (
    PROVED,
    at_least,
    at_most,
    exact_and_decimal,
    mixture_words,
    named_numbers,
    standing,
)


def standings(instance: Instance, bounds: Bounds) -> tuple[str, str, str]:
    """How sure the floor, the ceiling and the follower's guarantee are."""
    basis, risk = bases(instance, bounds.basis), certifier_of(instance).risk(instance)
    floor, ceiling, guarantee = (
        standing(instance, each, risk)
        for each in (basis.floor, basis.ceiling, basis.follower_at_least)
    )
    return floor, ceiling, guarantee


def bounds_rows(instance: Instance, bounds: Bounds) -> Iterator[tuple[str, str]]:
    """For the terminal. All are totals over the horizon, but for the limit."""
    certifier, basis = certifier_of(instance), bases(instance, bounds.basis)
    floor, ceiling, own = (
        ", on average over runs" * (each == "expectation")
        for each in (basis.floor, basis.ceiling, basis.follower_at_least)
    )
    yield "Floor", f"{at_least(bounds.floor)}{floor}. {certifier.floor_needs(instance)}"
    if (blind := bounds.blind) and set(bounds.policy) != {blind.mix}:
        yield (
            "Seeing nothing",
            f"{at_least(blind.floor)}{floor}, by {mixture_words(instance, blind.mix)}",
        )
    yield "Ceiling", f"{at_most(bounds.ceiling)}{ceiling}, for every leader"
    if (limit := certifier.limit(bounds)) is not None:
        yield "Limit W", f"{exact_and_decimal(limit, ROUND_CEILING)} per round, at most, as T grows"
    yield "The follower", f"earns at least {at_least(bounds.follower_at_least)}{own}"


def bounds_claims(instance: Instance, bounds: Bounds) -> Iterator[Claim]:
    certifier, steered = certifier_of(instance), bounds.follower_under_policy
    floor, ceiling, guarantee = standings(instance, bounds)

    def figures(name: str, total: Fraction, rounding: str) -> list[tuple[str, str]]:
        per_round = decimal_text(total / instance.rounds, 6, rounding)
        return [(name, exact_and_decimal(total, rounding)), (f"{name}, per round", per_round)]

    yield Claim(
        "The floor: some leader earns this much",
        floor,
        f"The policy earns at least the floor in T rounds. {certifier.floor_needs(instance)}",
        figures("Floor", bounds.floor, ROUND_FLOOR)
        + (figures("One fixed mixture", bounds.blind.floor, ROUND_FLOOR) if bounds.blind else [])
        + named_numbers(
            ("The follower then earns at least", steered.at_least), rounding=ROUND_FLOOR
        )
        + named_numbers(("and at most", steered.at_most), rounding=ROUND_CEILING),
        certifier.floor_reason,
    )
    yield Claim(
        "The ceiling: no leader earns more",
        ceiling,
        "It covers every leader, however it adapts to the past and to the follower's state.",
        figures("Ceiling", bounds.ceiling, ROUND_CEILING),
        certifier.ceiling_reason,
    )
    yield Claim(
        "The follower's guarantee",
        guarantee,
        "A leader that gains nothing may still hurt the follower, but no more than this.",
        figures("Against every leader", bounds.follower_at_least, ROUND_FLOOR)
        + figures(
            "Under honest play" + ", at most" * bool(instance.box),
            bounds.follower_under_commitment,
            ROUND_CEILING,
        ),
        "the same argument as the ceiling.",
    )
    if (limit := certifier.limit(bounds)) is not None:
        yield Claim(
            "The limit",
            PROVED,
            "As T grows, no leader earns more than W per round from a noise-free follower. "
            "W is a bound, which a leader cannot always reach.",
            named_numbers(("W", limit), rounding=ROUND_CEILING),
            "a linear program for each action, with its dual.",
        )
