"""The key `uncertainty`, which widens every payoff into a range."""

from dataclasses import replace
from fractions import Fraction

from certify.formats.tree import Node
from certify.games.readers.table import Described
from certify.model.box import Box, reduced
from certify.model.game import Matrix


def _moved(payoffs: Matrix, width: Node, sign: int) -> Matrix:
    """By a number, or by a percentage of each payoff's size."""
    text = width.text().strip()
    amount = replace(width, value=text.removesuffix("%")).number()
    if amount < 0 or (text.endswith("%") and amount > 100):
        width.fail("must be 0 or more, and at most 100% if it is a share, such as 0.005 or 10%")
    top, bottom = sign * amount.numerator, amount.denominator * (100 if text.endswith("%") else 1)
    columns = [
        [u * bottom + top * (abs(u) if text.endswith("%") else payoffs.denominator) for u in column]
        for column in payoffs.columns
    ]
    return reduced(columns, payoffs.denominator * bottom)


def _as_chances(payoffs: Matrix) -> Matrix:
    one = payoffs.denominator
    return reduced([[min(max(u, 0), one) for u in column] for column in payoffs.columns], one)


def read_box(described: Described, node: Node | None, has_chances: bool) -> Box | None:
    """None if there is just one game. With `has_chances`, widening stops at 0 and at 1."""
    keys = node.fields(("leader", "follower", "delta")) if node else {}
    ends = [described.game, described.upper or described.game]
    has_chances &= ends[0].follower.least() >= 0 and ends[1].follower.most() <= 1
    for place, sign in enumerate((-1, 1)):
        leader, follower = ends[place].leader, ends[place].follower
        if "leader" in keys:
            leader = _moved(leader, keys["leader"], sign)
        if "follower" in keys:
            follower = _moved(follower, keys["follower"], sign)
            follower = _as_chances(follower) if has_chances else follower
        ends[place] = replace(ends[place], leader=leader, follower=follower)
    delta = keys["delta"].number() if "delta" in keys else Fraction(0)
    return Box(ends[0], ends[1], delta) if delta or ends[0] != ends[1] else None
