"""An audit's rules, from flags or arguments."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NoReturn, get_args

from certify.formats.tree import Node
from certify.kernel.markets.values import (
    DEFAULT_TOLERANCE,
    Mechanism,
    PlatformRules,
)
from certify.model import job_limits, limits
from certify.model.errors import FieldError, InputError
from certify.model.numbers import common_denominator


def _theta(node: Node) -> tuple[Fraction, ...]:
    if node.form == "list":
        entries = node.items()
    else:
        entries = [replace(node, value=part) for part in node.text().split(",")]
    if len(entries) > job_limits.LOG_FEATURES:
        node.fail(f"has more than {job_limits.LOG_FEATURES:,} entries")
    theta = tuple(entry.number() for entry in entries)
    try:
        common_denominator((entry.denominator for entry in theta), limits.DENOMINATOR_DIGITS)
    except InputError as error:
        node.fail(str(error))
    return theta


def fail_at(given: Mapping[str, Node], error: FieldError) -> NoReturn:
    """Names the rule as its user spells it: a flag, or an argument."""
    flags = any(node.source.name.startswith("--") for node in given.values())
    name = "--" + error.key.replace("_", "-") if flags else error.key
    raise InputError(f"{name}: {error.cause}") from None


def read_rules(given: Mapping[str, Node]) -> PlatformRules:
    """`given` is keyed by the fields of the rules. A radius alone means OptGTM, a θ alone GGTM."""
    numbers = {
        name: given[name].number()
        for name in ("radius", "sigma", "theta_norm", "tolerance", "radius_growth", "ridge")
        if name in given
    }
    try:
        if "horizon" not in given:
            raise FieldError("horizon", "is missing; give the T in the platform's trigger")
        if "mechanism" in given:
            mechanism: Mechanism = given["mechanism"].choice(get_args(Mechanism))
        elif ("theta" in given) != ("radius" in given):
            mechanism = "ggtm" if "theta" in given else "optgtm"
        else:
            raise FieldError("mechanism", "give ggtm with a theta, or optgtm with a radius")
        needs_norm = mechanism == "optgtm" and "sigma" in given
        return PlatformRules(
            mechanism,
            given["horizon"].whole(),
            numbers.get("tolerance", DEFAULT_TOLERANCE),
            _theta(given["theta"]) if "theta" in given else None,
            numbers.get("radius"),
            numbers.get("sigma"),
            numbers.get("theta_norm", Fraction(1) if needs_norm else None),
            numbers.get("radius_growth"),
            numbers.get("ridge"),
        )
    except FieldError as error:
        fail_at(given, error)
