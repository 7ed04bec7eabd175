"""What the owner declares about a log, from flags or from arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from certify.formats.tree import Node
from certify.kernel.logs.values import RewardRange, require_chance
from certify.logs.columns import Role, Wanted
from certify.model import job_limits
from certify.model.errors import FieldError
from certify.model.numbers import exact_text, to_decimal

UNIT_RANGE = RewardRange(Fraction(0), Fraction(1))
DEFAULT_DELTA = Fraction(1, 20)


def number_text(value: Fraction) -> str:
    """Exact, and as it would be typed: 0.05, or 1/3."""
    decimal = to_decimal(value, 40)
    return f"{decimal:f}" if decimal == value else exact_text(value)


def range_text(declared: RewardRange) -> str:
    return f"{number_text(declared.low)}..{number_text(declared.high)}"


def require_searchable(declared: RewardRange) -> None:
    """The searches scale the rewards in floats."""
    size, most = max(-declared.low, declared.high), 10**job_limits.SIMULATED_EXPONENT
    if not 1 < size * most < most**2 or (declared.high - declared.low) * 10**6 < size:
        raise FieldError(
            "range",
            f"must be of a size from 1e-{job_limits.SIMULATED_EXPONENT} to "
            f"1e{job_limits.SIMULATED_EXPONENT}, and at least a millionth as wide as that",
        )


def read_range(node: Node | None, default: RewardRange = UNIT_RANGE) -> RewardRange:
    if node is None:
        return default
    if node.form == "list":
        ends = node.items()
    else:
        ends = [replace(node, value=end) for end in node.text().split("..")]
    if len(ends) != 2:
        node.fail("must be the least and the greatest reward that can occur, such as 0..1")
    try:
        declared = RewardRange(ends[0].number(), ends[1].number())
        require_searchable(declared)
    except FieldError as error:
        node.fail(error.cause)
    return declared


def read_delta(node: Node | None) -> Fraction:
    if node is None:
        return DEFAULT_DELTA
    try:
        require_chance(delta := node.number())
    except FieldError as error:
        node.fail(error.cause)
    return delta


def read_wanted(given: Mapping[str, Node], roles: Sequence[Role], from_flags: bool) -> Wanted:
    """The name `none` leaves a column unused, except for the arm and the reward."""
    named = {role: given[role].text() for role in roles if role in given}
    unused = {role for role in named.keys() - {"arm", "reward"} if named[role].lower() == "none"}
    return Wanted(
        [role for role in roles if role not in unused],
        {role: name for role, name in named.items() if role not in unused},
        from_flags,
    )
