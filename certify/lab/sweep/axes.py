"""What a sweep can vary, and the instance that one point stands for."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from math import isqrt, prod
from typing import Any

from certify.followers.keys import with_c
from certify.followers.table import KINDS, parameters_of
from certify.formats.csv_rows import Cell
from certify.formats.tree import Node, Source
from certify.lab.plan import LEADERS
from certify.lab.sweep.ranges import axis_values
from certify.model import job_limits, limits
from certify.model.errors import InputError
from certify.model.instance import History, Instance
from certify.model.noise import Noise
from certify.model.numbers import exact_text, to_decimal

Value = Fraction | int | str  # for c, its square
Point = Mapping[str, Value]

_PARAMETERS = parameters_of(*KINDS)
SETTINGS = tuple(name for name in _PARAMETERS if name != "range")  # which is no single number
PLAYER_AXES = ("leader", "follower", *SETTINGS)
AXES = ("c", "horizon", "honeypot_rounds", "noise", "history", *PLAYER_AXES)
_WHOLE = ("horizon", "honeypot_rounds", "history", "window", "batch")
_NAMES = {"leader": LEADERS, "follower": KINDS}


def read_noise_level(node: Node) -> Fraction | str:
    """σ, or `bernoulli`."""
    if node.text().strip().isalpha():
        return node.choice(["bernoulli"])
    if node.number() < 0:
        node.fail("is σ, which must be 0 or more, or the word `bernoulli`")
    return node.number()


def noise_at(instance: Instance, level: Value) -> Noise | None:
    delta = instance.noise.delta if instance.noise else Noise.delta
    if isinstance(level, str):
        return Noise(Fraction(1, 2), delta, bernoulli=True)
    return Noise(Fraction(level), delta) if level else None


def _values(axis: str, node: Node) -> list[Value]:
    if axis in _NAMES:
        name = node.choice((*_NAMES[axis], "all"))
        return list(_NAMES[axis]) if name == "all" else [name]
    if axis in SETTINGS:
        return [_PARAMETERS[axis].rule(node)]
    if axis in _WHOLE:
        if not 0 <= node.whole() <= limits.HORIZON:
            node.fail("must be from 0 to 10^18")
        return [node.whole()]
    return [node.square() if axis == "c" else read_noise_level(node)]


def read_axes(over: Mapping[str, object]) -> dict[str, list[Value]]:
    axes: dict[str, list[Value]] = {}
    for key, given in over.items():
        axis = Node(Node(key, Source("over")).name(), Source("over")).choice(AXES)
        if axis in axes:
            raise InputError(f"over: `{axis}` is repeated; list all its values once")
        nodes = axis_values(axis, given, whole=axis in _WHOLE)
        axes[axis] = list(dict.fromkeys(v for node in nodes for v in _values(axis, node)))
    if not axes:
        raise InputError(f"name what to vary, as in --over c=0.1..0.5:9; one of: {', '.join(AXES)}")
    if prod(map(len, axes.values())) > job_limits.SWEEP_POINTS:
        raise InputError(f"over: a sweep has at most {job_limits.SWEEP_POINTS:,} points")
    return axes


def cell_of(axis: str, value: Value) -> Cell:
    if axis != "c" or isinstance(value, str):
        return value
    # √(p/q) = √(p·q)/q, which is exact whenever c is rational.
    root = Fraction(isqrt(value.numerator * value.denominator * 10**40), value.denominator * 10**20)
    return root if root * root == value else Fraction(to_decimal(root, 15))


def node_at(axis: str, value: Value) -> Node:
    """A point's value, as if it had been typed."""
    text = exact_text(Fraction(value))
    return Node(f"sqrt({text})" if axis == "c" else text, Source(axis))


def instance_at(instance: Instance, point: Point, means: tuple[Fraction, ...]) -> Instance:
    """`means` are those of a history that the point gives the follower."""
    changes: dict[str, Any] = {}
    if "c" in point:
        changes["follower"] = with_c(instance.follower, node_at("c", point["c"]))
    if "horizon" in point:
        changes["horizon"] = point["horizon"]
    if "honeypot_rounds" in point:
        changes["attack"] = replace(instance.attack, honeypot_rounds=int(point["honeypot_rounds"]))
    if "noise" in point:
        changes["noise"] = noise_at(instance, point["noise"])
    if "history" in point:
        plays = int(point["history"])
        changes["history"] = History((plays,) * instance.game.n, means) if plays else None
    return replace(instance, **changes)
