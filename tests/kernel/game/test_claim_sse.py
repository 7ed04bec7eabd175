"""`sse`, and the weak duality that it rests on."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from by_hand import HAIR, TOY_SSE, game_of, instance_with, numbers, refused, stored, weighted

from certify.kernel.game.duality import Blend, best_row, excess
from certify.kernel.game.sse import check_sse
from certify.kernel.game.values import FaceWitness
from certify.kernel.values import Certificate


def test_the_best_row_is_what_plain_fractions_give():
    game = game_of("1/3 0 2, 5/7 1 0", ".9 .2 .1, .4 .6 .3")
    rows = list(zip(game.leader.rows(), game.follower.rows(), strict=True))
    weights, threshold = {0: Fraction(2, 3), 2: Fraction(1, 7)}, Fraction(3, 11)
    for j, scale in product(range(3), numbers("0 5/3 40")):
        true = max(
            u[j] + scale * sum(y * (f[j] - f[k]) for k, y in weights.items()) for u, f in rows
        )
        assert best_row(game, j, scale, Blend(game.follower, weights).advantage(j)) == true
        slack = excess(game.follower.columns[j], game.follower.denominator, threshold)
        true = max(u[j] + scale * (f[j] - threshold) for u, f in rows)
        assert best_row(game, j, scale, slack) == true


def faces(*texts):
    return tuple(FaceWitness(weighted("1:1"), weighted(text)) for text in texts)


def test_the_toy_value():
    assert "V = 10/11" in check_sse(Certificate("sse", instance_with(), TOY_SSE))


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        ({"mix": numbers("2/11 20/11"), "value": Fraction(20, 11)}, "not a mixture"),
        ({"response": -2}, "is no action"),
        ({"response": -1}, "is no action"),
        ({"response": 2}, "is no action"),
        ({"mix": numbers("0 1"), "value": Fraction(1)}, "not a best response"),
        ({"value": TOY_SSE.value + HAIR}, "not what the commitment earns"),
        ({"mix": numbers("1 0"), "value": Fraction(0), "witnesses": faces("1:0")}, "each face"),
        ({"witnesses": faces("0:10/11 1:0", "1:0")}, "each face once"),
        ({"witnesses": faces("0:10/11 1:0", "")}, "covers no face"),
        ({"witnesses": faces(f"0:{TOY_SSE.value + HAIR} 1:0")}, "face 1 may hold"),
        ({"witnesses": faces(f"0:{TOY_SSE.value - HAIR} 1:0")}, "face 1 may hold"),
    ],
)
def test_a_forged_value(forgery, cause):
    with refused(cause):
        check_sse(Certificate("sse", instance_with(), replace(TOY_SSE, **forgery)))


def test_a_listed_security_game_s_coverage_is_that_of_the_commitment():
    true = stored("security")
    coverage = tuple(true.instance.security.coverage(true.sse.mix))
    assert check_sse(true) == check_sse(replace(true, sse=replace(true.sse, coverage=coverage)))
    with refused("sse.coverage"):
        check_sse(replace(true, sse=replace(true.sse, coverage=coverage[::-1])))
