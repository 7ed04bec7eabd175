"""The `security` key of an instance."""

from fractions import Fraction
from math import comb

from certify.formats.payoffs import MOST_BITS, TOO_LONG
from certify.formats.tree import Node
from certify.model import limits
from certify.model.security import Security, Stakes, Target

_STAKES = ("covered", "uncovered")
_PLAYERS = ("defender", "attacker")


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _stakes(node: Node) -> Stakes:
    keys = node.fields(_STAKES, required=_STAKES)
    return Stakes(keys["covered"].number(), keys["uncovered"].number())


def _target(node: Node, number: int) -> Target:
    keys = node.fields(("name", *_PLAYERS), required=_PLAYERS)
    name = keys["name"].text() if "name" in keys else f"T{number}"
    # Each of the defender's actions is named by joining these.
    if len(name) > limits.TARGET_NAME:
        keys["name"].fail(f"is longer than {limits.TARGET_NAME} characters")
    return Target(name, _stakes(keys["defender"]), _stakes(keys["attacker"]))


def read_security(node: Node) -> Security:
    keys = node.fields(("resources", "targets"), required=("resources", "targets"))
    targets = keys["targets"].items()
    if not targets:
        keys["targets"].fail("is empty; list each target with its defender's and attacker's stakes")
    security = Security(
        keys["resources"].whole(),
        tuple(_target(target, number) for number, target in enumerate(targets, 1)),
    )
    for side in zip(*((t.defender, t.attacker) for t in security.targets), strict=True):
        row_bits = sum(max(_bits(stakes.covered), _bits(stakes.uncovered)) for stakes in side)
        if comb(len(targets), security.resources) * row_bits > MOST_BITS:
            node.fail(TOO_LONG)
    return security
