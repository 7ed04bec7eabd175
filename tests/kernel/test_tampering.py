"""Change each value in real certificates: `verify` refuses it, or every claim is still true."""

import copy
import re
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import locked_rounds, payoff, play, stackelberg_value, tau, trap
from support import TOY_GAME, instance_of, toy

from certify.formats.certificate import certificate_to_data
from certify.formats.decoder.certificate import certificate_from_data
from certify.jobs.check import check_instance
from certify.kernel import verify
from certify.kernel.ucb.settings import ucb_of
from certify.model.errors import FalseClaim, InputError

pytestmark = pytest.mark.spares_mutants

THREE = {
    "leader_payoffs": [[1, 0, 2], [5, 1, 0], [0, 2, 1]],
    "follower_payoffs": [["0.9", "0.2", "0.1"], ["0.4", "0.6", "0.3"], ["0.2", "0.1", "0.7"]],
}
INSTANCES = {
    "accepted": lambda: toy("0.2", 0, 400),
    "rejected": lambda: toy("1", 30, 80, clock="pulls"),
    "searched": lambda: instance_of(**THREE, horizon=90, ucb={"c": "0.2"}, attack={"gap": "0.1"}),
    "history": lambda: toy("0.3", 9, 60, history={"counts": [2, 4], "means": ["0.1", "0.6"]}),
    "range": lambda: toy(["0.6", "0.7"], 30, 90),
    "none admissible": lambda: instance_of(
        **{**TOY_GAME, "follower_payoffs": [[0, "0.01"], ["0.9", 1]]}, horizon=50, ucb={"c": "0.2"}
    ),
}
# Each of these is fixed by the rest of the certificate, so no change to it can be true.
EXACT = re.compile(
    r"(sse\.(value|mix)|verdict|scope|attack|quantities|dominance|margin|whole_horizon"
    r"|lock_in\.(rounds|closed_form|switch\.counts|switch\.means)|\w+_lp\.value"
    r"|bounds\.(limit|verdict|basis|follower_under_commitment))\b"
)
WORDS = [
    ("accepted", "rejected"),
    ("given", "best_found", "none_admissible"),
    ("exploitable", "no_gain", "open"),
    ("certain", "probability", "expectation"),
    ("round", "pulls"),
    ("check", "sse"),
    ("3.1", "3.2"),
]


@cache
def data_of(name):
    return certificate_to_data(check_instance(INSTANCES[name]()).certificate)


def places(data, path=()):
    """The path of every value, lists and objects included."""
    children = enumerate(data) if isinstance(data, list) else data.items()
    for key, child in children:
        yield (*path, key), child
        if isinstance(child, list | dict):
            yield from places(child, (*path, key))


def leaves(data):
    return [(p, v) for p, v in places(data) if isinstance(v, str | int) and p != ("format",)]


REMOVED = object()


def changed(data, path, value):
    data = parent = copy.deepcopy(data)
    for key in path[:-1]:
        parent = parent[key]
    if value is REMOVED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return data


def variations(value, step):
    if isinstance(value, int):
        return [not value] if isinstance(value, bool) else [value + 1, value - 1]
    for group in WORDS:
        if value in group:
            return [word for word in group if word != value]
    return [str(Fraction(value) + sign * step) for sign in (1, -1)]


def accepted(data):
    try:
        certificate = certificate_from_data(data)
        verify(certificate)
    except (FalseClaim, InputError):
        return None
    return certificate


def require_true(certificate):
    """By vertex enumeration and a round-by-round follower."""
    instance, attack, bounds = certificate.instance, certificate.attack, certificate.bounds
    leader, follower = instance.game.leader.rows(), instance.game.follower.rows()
    assert certificate.sse.value == stackelberg_value(leader, follower)
    for c_squared in set(ucb_of(instance).c_squared):
        steered = list(play(instance, lambda _, action: bounds.policy[action], c_squared))
        earned, paid = (sum(round[side] for round in steered) for side in (1, 2))
        assert bounds.floor <= earned <= bounds.ceiling
        assert bounds.follower_at_least <= paid
        assert bounds.follower_under_policy.at_least <= paid <= bounds.follower_under_policy.at_most
        if attack:
            locked = locked_rounds(instance, attack, c_squared=c_squared)
            stated = certificate.lock_in.rounds
            assert locked == stated if instance.is_exact else locked >= stated
            rounds = list(play(instance, trap(instance, attack, certificate.sse.mix), c_squared))
            assert sum(own for _, own, _ in rounds) >= certificate.whole_horizon.total_at_least
            prefix = rounds[: tau(instance, attack) + stated]
            assert sum(own - certificate.sse.value for _, own, _ in prefix) >= certificate.margin
            assert certificate.quantities.rho == payoff(follower, attack.exploit, attack.target)


def require_refused_or_true(name, path, value):
    if certificate := accepted(changed(data_of(name), path, value)):
        assert not EXACT.match(".".join(map(str, path)))
        # The cells change nothing that a replay could show, and there are many of them.
        if "cells" not in path:
            require_true(certificate)


@pytest.mark.parametrize("name", INSTANCES)
def test_every_value_moved_by_one(name):
    require_true(accepted(data_of(name)))
    for path, value in leaves(data_of(name)):
        if "cells" not in path or path[3] < 2:
            for other in variations(value, 1):
                require_refused_or_true(name, path, other)


@given(st.sampled_from(list(INSTANCES)), st.randoms(), st.integers(-30, 6))
def test_any_value_moved_by_any_step(name, random, exponent):
    for path, value in random.sample(leaves(data_of(name)), 5):
        other = random.choice(variations(value, Fraction(10) ** exponent))
        require_refused_or_true(name, path, other)


@pytest.mark.parametrize("name", INSTANCES)
def test_a_claim_without_its_witness_is_refused(name):
    data = data_of(name)
    free_standing = {"verdict", "scope", "quantities", "exploit_lp", "dominance", "margin"}
    free_standing |= {"whole_horizon", "bounds", "closed_form", "basis", "blind"}
    for path, value in places(data):
        is_key = isinstance(path[-1], str) and path[0] != "instance" and value is not None
        if is_key and "cells" not in path[:-1]:
            stands = accepted(changed(data, path, REMOVED)) is not None
            assert stands == (path[-1] in free_standing and path != ("bounds", "verdict")), path


@pytest.mark.parametrize("name", ["searched", "history", "range", "none admissible"])
def test_an_unknown_key_or_an_ill_typed_value_is_refused(name):
    data = data_of(name)
    for path, value in [((), data), *places(data)]:
        if "cells" in path[:-2]:
            continue
        if isinstance(value, dict):
            with pytest.raises(InputError, match="proved_safe"):
                certificate_from_data(changed(data, (*path, "proved_safe"), True))
        for other in (0.5, True, [[]], {"a": 1}, "x") if path else ():
            if type(other) is not type(value) or other == "x":
                with pytest.raises(InputError):
                    certificate_from_data(changed(data, path, other))
