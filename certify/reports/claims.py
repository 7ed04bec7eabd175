"""The claims that every follower has, with their exact numbers and what they rest on."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from certify.followers.certifier import certifier_of
from certify.kernel.game.values import Bounds, Sse
from certify.model.instance import Instance
from certify.pages.page import Claim
from certify.pages.words import (
    PROVED,
    at_least,
    at_most,
    exact_and_decimal,
    named_numbers,
    standing,
)


def value_claim(instance: Instance, sse: Sse) -> Claim:
    return Claim(
        "The value of honest commitment",
        PROVED,
        "V is the most that a leader earns per round by committing to one mixture, if the "
        "follower best-responds and breaks ties in the leader's favour. That response is "
        f"{instance.game.follower_name(sse.response)}.",
        named_numbers(("V", sse.value), ("T·V", instance.horizon and instance.horizon * sse.value)),
        "weak duality. The commitment reaches V, and multipliers bound every response by V.",
    )


def _bound(
    name: str, total: Fraction, rounds: int, safe: Callable[[Fraction], str]
) -> list[tuple[str, str]]:
    return [(name, exact_and_decimal(total)), (f"{name}, per round", safe(total / rounds))]


def bounds_claims(instance: Instance, bounds: Bounds) -> Iterator[Claim]:
    certifier = certifier_of(instance)
    sure, rounds, steered = standing(instance), instance.rounds, bounds.follower_under_policy
    yield Claim(
        "The floor: some leader earns this much",
        sure,
        "The steering policy earns at least the floor in T rounds. "
        + certifier.floor_needs(instance),
        _bound("Floor", bounds.floor, rounds, at_least),
        certifier.floor_reason,
    )
    yield Claim(
        "The ceiling: no leader earns more",
        sure,
        "It covers every leader, whatever it sees and however it adapts.",
        _bound("Ceiling", bounds.ceiling, rounds, at_most),
        certifier.ceiling_reason,
    )
    if (limit := certifier.limit(bounds)) is not None:
        yield Claim(
            "The limit",
            PROVED,
            "As T grows, no leader earns more than W per round from a noise-free follower. "
            "W is a bound, which a leader cannot always reach.",
            named_numbers(("W", limit)),
            "a linear program for each action, with its dual.",
        )
    yield Claim(
        "What the follower earns",
        sure,
        "A leader that gains nothing may still hurt the follower. These are totals over T rounds.",
        named_numbers(
            ("By best-responding to the commitment", bounds.follower_under_commitment),
            ("Under the steering policy, at least", steered.at_least),
            ("Under the steering policy, at most", steered.at_most),
            ("Against every leader, at least", bounds.follower_at_least),
        ),
        "the same two arguments as the floor and the ceiling.",
    )
