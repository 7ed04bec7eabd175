"""The instance inside a certificate: the instance file's keys, with the matrices inline."""

import re
from fractions import Fraction
from math import gcd
from typing import Any

from certify.followers.ucb.keys import LIBRARY_PARAMETERS
from certify.formats.codec import encode
from certify.formats.tree import Source, tree_of
from certify.jobs.instance.reader import instance_from_tree
from certify.kernel.ucb.settings import Ucb, ucb_of
from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Matrix
from certify.model.instance import AttackKeys, History, Instance, Noise
from certify.model.numbers import exact_text, root_text
from certify.model.security import Security

_SHORT = 10**100
_KEY = re.compile("[a-z]+(_[a-z]+)*")


def _payoff(numerator: int, denominator: int) -> str:
    """`exact_text`, without the cost of a Fraction for each of a million short numbers."""
    if abs(numerator) + denominator > _SHORT:
        return exact_text(Fraction(numerator, denominator))
    common = gcd(numerator, denominator)
    top, bottom = numerator // common, denominator // common
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def _matrix(matrix: Matrix) -> list[list[str]]:
    rows = zip(*matrix.columns, strict=True)
    return [[_payoff(value, matrix.denominator) for value in row] for row in rows]


def _ucb(ucb: Ucb) -> dict[str, Any]:
    if ucb.library:
        parameter = LIBRARY_PARAMETERS[ucb.library]
        setting = {parameter: root_text(ucb.c_squared[0] / 2)} if parameter else {}
        return {"library": ucb.library} | setting
    ends = [root_text(square) for square in ucb.c_squared]
    return {"c": ends if ucb.is_range else ends[0], "clock": ucb.clock}


def _noise(noise: Noise) -> dict[str, str] | str:
    if noise == Noise(noise.sigma, bernoulli=noise.bernoulli) and noise.bernoulli:
        return "bernoulli"
    size = {"kind": "bernoulli"} if noise.bernoulli else {"sigma": exact_text(noise.sigma)}
    return size | {"delta": exact_text(noise.delta)}


def _attack(attack: AttackKeys) -> dict[str, Any]:
    data: dict[str, Any] = encode(attack, AttackKeys, {})
    return data if attack.target is None else data | {"target": attack.target + 1}


def instance_to_data(instance: Instance) -> dict[str, Any]:
    game = instance.game
    data = {
        "name": instance.name,
        "leader_actions": game.leader_actions and list(game.leader_actions),
        "follower_actions": game.follower_actions and list(game.follower_actions),
        "leader_payoffs": _matrix(game.leader),
        "follower_payoffs": _matrix(game.follower),
        "security": instance.security and encode(instance.security, Security, {}),
        "horizon": instance.horizon and exact_text(instance.horizon),
        "ucb": instance.follower and _ucb(ucb_of(instance)),
        "noise": instance.noise and _noise(instance.noise),
        "history": instance.history and encode(instance.history, History, {}),
        "attack": _attack(instance.attack),
    }
    return {key: value for key, value in data.items() if value}


def _require_plain(data: object, key: str, depth: int = 0) -> None:
    """Any program must read here the instance that the kernel reads, so spelling is strict."""
    if isinstance(data, dict) and not all(map(_KEY.fullmatch, map(str, data))):
        raise InputError(f"instance: the keys in {key!r} must be in lower case, without spaces")
    if key == "target" and type(data) is not int:
        raise InputError("instance: 'target' must be an integer")
    if key in ("honeypot", "exploit") and not isinstance(data, list):
        raise InputError(f"instance: {key!r} must be a list of weights")
    if isinstance(data, dict) and depth <= limits.NESTING:
        for name, value in data.items():
            _require_plain(value, name, depth + 1)
    elif isinstance(data, list) and depth <= limits.NESTING:
        for item in data:
            if not isinstance(item, str):
                _require_plain(item, key, depth + 1)
    elif not isinstance(data, str) and key != "target":
        # JSON numbers are floats to many programs.
        raise InputError(f'instance: {key!r} must hold strings, such as "9/20"')


def instance_from_data(data: object) -> Instance:
    _require_plain(data, "instance")
    source = Source("instance", limits.DENOMINATOR_DIGITS)
    return instance_from_tree(tree_of(data, source), folder=None)
