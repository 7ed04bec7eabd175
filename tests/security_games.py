"""Random security games, in coverage form and with their assignments listed."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from random import Random

from hypothesis import strategies as st
from support import instance_of

from certify.games.coverage.assignments import comb
from certify.model.game import Game, Matrix
from certify.model.instance import Instance

STATES = ("covered", "uncovered")


def security_of(resources, rows, **keys):
    """A row has the defender's payoffs when covered and when not, and then the attacker's."""
    targets = [
        {
            "defender": dict(zip(STATES, row[:2], strict=True)),
            "attacker": dict(zip(STATES, row[2:], strict=True)),
        }
        for row in rows
    ]
    return {"resources": resources, "targets": targets, **keys}


def coverage_instance(resources, rows, **keys):
    return instance_of(security=security_of(resources, rows, form="coverage"), **keys)


def random_rows(random, count, most=4, is_usual=False):
    """Few values, so that ties are common. Unless usual, cover may help or harm either player."""
    rows = [[random.randint(-most, most) for _ in range(4)] for _ in range(count)]
    return [[max(r[:2]), min(r[:2]), *sorted(r[2:])] for r in rows] if is_usual else rows


def widened(random, rows):
    def cell(value):
        low, high = (value + sign * Fraction(random.choice((0, 0, 1, 3)), 4) for sign in (-1, 1))
        return f"{low}..{high}"

    return [list(map(cell, row)) for row in rows]


def random_instance(random, has_ranges=False, is_usual=False, most_targets=5, **keys):
    count = random.randint(2, most_targets)
    rows = random_rows(random, count, random.choice((1, 4, 20)), is_usual)
    if has_ranges:
        rows, keys["uncertainty"] = widened(random, rows), {"leader": "1/8"}
    return coverage_instance(random.randint(1, count - 1), rows, **keys)


def randoms():
    return st.integers(0, 2**32).map(Random)


def covers(game):
    return list(combinations(range(game.n), game.resources))


def as_mixture(game, coverage):
    chances = {cover: chance for chance, cover in comb(coverage)}
    return tuple(chances.get(cover, Fraction(0)) for cover in covers(game))


def listed_game(game):
    def listed(payoffs):
        columns = enumerate(payoffs.columns)
        cells = (tuple(pair[j not in cover] for cover in covers(game)) for j, pair in columns)
        return Matrix(tuple(cells), payoffs.denominator)

    return Game(listed(game.leader), listed(game.follower))


def listed(instance):
    """The same instance with a row for each assignment."""
    lower, upper = listed_game(instance.lower), listed_game(instance.upper)
    box = instance.box and replace(instance.box, lower=lower, upper=upper)
    return Instance(**vars(instance) | {"game": listed_game(instance.game), "box": box})


def game_inside(random, instance):
    """Most of its payoffs lie at an end of their range."""

    def drawn(low, high):
        shares = (0, 0, 1, 1, Fraction(1, 3))
        rows = (zip(*pair, strict=True) for pair in zip(low.rows(), high.rows(), strict=True))
        return Matrix.from_rows([[a + random.choice(shares) * (b - a) for a, b in r] for r in rows])

    lower, upper = instance.lower, instance.upper
    leader, follower = drawn(lower.leader, upper.leader), drawn(lower.follower, upper.follower)
    return replace(instance, game=replace(lower, leader=leader, follower=follower), box=None)
