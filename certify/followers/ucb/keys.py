"""UCB's keys in an instance, and the plain values that they give its player."""

from fractions import Fraction
from math import sqrt
from typing import get_args

from certify.followers.protocol import Values
from certify.formats.tree import Node
from certify.kernel.ucb.settings import LIBRARY_PARAMETERS, Clock, Ucb
from certify.model import job_limits
from certify.model.errors import FieldError, InputError
from certify.model.instance import Settings

UCB_KEYS = ("c", "clock", "library", "delta", "alpha")


def read_c(node: Node) -> tuple[Fraction, Fraction]:
    if node.form != "list":
        return node.square(), node.square()
    ends = node.items()
    if len(ends) != 2 or ends[0].square() > ends[1].square():
        node.fail("a range has two ends, from low to high, such as [0.12, 0.14]")
    return ends[0].square(), ends[1].square()


def read_ucb(node: Node, c: Node | None, old: Ucb | None = None) -> Ucb:
    """`c` overrides the node's own, and keeps its clock. What neither says is kept from `old`."""
    keys = node.fields(UCB_KEYS)
    if old and keys.keys() <= {"c", "clock"}:
        c = c or keys.get("c")
        clock: Clock = keys["clock"].choice(get_args(Clock)) if "clock" in keys else old.clock
        return Ucb(read_c(c) if c else old.c_squared, clock) if c or keys else old
    if old and old.library:
        keys.setdefault("library", Node(old.library, node.source))
    if "library" not in keys:
        keys = node.fields(("c", "clock", "library"), required=() if c else ("c",))
        clock = keys["clock"].choice(get_args(Clock)) if "clock" in keys else "round"
        return Ucb(read_c(c or keys["c"]), clock)
    library = keys.pop("library").choice(LIBRARY_PARAMETERS)
    parameter = LIBRARY_PARAMETERS[library]
    for key in keys:
        if key != parameter:
            takes = f"takes only `{parameter}`" if parameter else "takes no parameter"
            keys[key].fail(f"`library: {library}` sets c and the clock, and {takes}")
    if c:
        return Ucb(read_c(c), "pulls")
    square = 2 * (keys[parameter].square() if parameter in keys else Fraction(1))
    return Ucb((square, square), "pulls", library)


def plain_ucb(ucb: Settings | None) -> tuple[Values, str]:
    if not isinstance(ucb, Ucb):
        raise FieldError("ucb", "is missing; add `ucb: {c: sqrt(2)}`, or pass --c")
    power = job_limits.SIMULATED_EXPONENT
    if ucb.is_range:
        raise InputError("ucb.c: is a range, but a simulated follower has one c; pass --c")
    if (square := ucb.c_squared[0]) > 100**power:
        raise InputError(f"a simulation needs c within ±1e{power}; use a larger unit")
    return {"c_squared": square, "ahead": int(ucb.clock == "round")}, f"c = {sqrt(square):.6g}"
