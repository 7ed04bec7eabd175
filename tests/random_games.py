"""Hypothesis strategies for small games and the learners that play them."""

from fractions import Fraction

from hypothesis import strategies as st
from support import instance_of

TENTHS = st.integers(0, 10).map(lambda tenths: Fraction(tenths, 10))
C = st.sampled_from(["0.01", "0.05", "0.1", "0.2", "0.5", "1", "sqrt(2)", "3"])


def rows_of(entries, m, n):
    return st.lists(st.lists(entries, min_size=n, max_size=n), min_size=m, max_size=m)


def mixtures(size):
    weights = st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any)
    return weights.map(lambda shares: [Fraction(share, sum(shares)) for share in shares])


@st.composite
def instance_keys(draw, rounds, rows=(1, 3), columns=(1, 3), c=C):
    """Both clocks, and a history in a third of the cases."""
    m, n = draw(st.integers(*rows)), draw(st.integers(*columns))
    keys = {
        "leader_payoffs": draw(rows_of(st.integers(-3, 6), m, n)),
        "follower_payoffs": draw(rows_of(TENTHS, m, n)),
        "horizon": n + draw(st.integers(*rounds)),
        "ucb": {"c": draw(c), "clock": draw(st.sampled_from(["round", "pulls"]))},
    }
    if draw(st.integers(0, 2)) == 2:
        counts, means = (draw(rows_of(each, 1, n))[0] for each in (st.integers(1, 30), TENTHS))
        keys["history"] = {"counts": counts, "means": means}
    return keys


def instances(rounds, **sizes):
    return instance_keys(rounds, **sizes).map(lambda keys: instance_of(**keys))


@st.composite
def attacked_keys(draw, rounds, c=C):
    """A whole attack, whose honeypot meets Assumption 3.1."""
    keys = draw(instance_keys(rounds, rows=(2, 3), columns=(2, 4), c=c))
    follower = keys["follower_payoffs"]
    m, n = len(follower), len(follower[0])
    target = draw(st.integers(0, n - 1))
    follower[0][target] = max(follower[0]) + draw(st.sampled_from([1, 3, 6])) * Fraction(1, 10)
    keys["attack"] = {
        "target": target + 1,
        "honeypot": [1] + [0] * (m - 1),
        "exploit": [0, *draw(mixtures(m - 1))],
        "honeypot_rounds": draw(st.integers(0, (keys["horizon"] - n) // 2)),
    }
    return keys


@st.composite
def boxed(draw, keys):
    """The same instance with a range in each cell, and the keys of one game inside the ranges."""
    ranges, inside = dict(keys), dict(keys)
    widths = st.sampled_from([0, 0, Fraction(1, 100), Fraction(1, 10), Fraction(1, 2)])
    shares = st.sampled_from([0, 0, 1, 1, Fraction(1, 2), Fraction(2, 7)])  # mostly corners
    most = Fraction(draw(widths) or Fraction(1, 1000))
    for side in ("leader_payoffs", "follower_payoffs"):
        cells = [[(low, min(draw(widths), most)) for low in row] for row in keys[side]]
        ranges[side] = [[f"{low}..{low + width}" for low, width in row] for row in cells]
        inside[side] = [[low + draw(shares) * width for low, width in row] for row in cells]
    return ranges | {"uncertainty": {"delta": "0.01"}}, inside
