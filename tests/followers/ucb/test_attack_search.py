"""What `attack` leaves out is searched, and a rejection says why."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from reference import locked_rounds, payoff
from support import TOY_GAME, instance_of

from certify.games.pure import pure
from certify.jobs.check import check_instance
from certify.kernel.ucb.values import Attack
from certify.model import job_limits, limits


def searched(game=TOY_GAME, c="0.2", horizon=200_000, **attack):
    instance = instance_of(**game, horizon=horizon, ucb={"c": c}, attack=attack)
    return check_instance(instance, bounds=False).certificate


def test_the_search_beats_the_papers_attack():
    certificate = searched()
    assert (certificate.verdict, certificate.scope) == ("accepted", "best_found")
    assert certificate.margin > Fraction(288, 11)


def test_a_smaller_l_star_can_lock_in_for_longer():
    best, greedy = searched(c="0.15"), searched(c="0.15", exploit=[0, 1])
    assert best.quantities.l_star < greedy.quantities.l_star
    assert best.margin > greedy.margin


def test_given_keys_are_kept():
    certificate = searched(honeypot=["1/2", "1/2"], honeypot_rounds=7, gap="0.05")
    assert certificate.attack.honeypot == (Fraction(1, 2), Fraction(1, 2))
    assert certificate.attack.honeypot_rounds == 7
    assert certificate.quantities.gamma >= Fraction(1, 20)


@pytest.mark.parametrize(
    ("game", "attack", "assumptions"),
    [
        ({**TOY_GAME, "follower_payoffs": [[0, "0.01"], ["0.9", 1]]}, {}, ["3.1", "3.2"]),
        (TOY_GAME, {"gap": "0.11"}, ["3.2", "3.2"]),
        (TOY_GAME, {"target": 2}, ["3.2"]),
        (TOY_GAME, {"target": 1, "honeypot": [0, 1]}, ["3.1"]),
        (TOY_GAME, {"target": 1, "exploit": [1, 0]}, ["3.2"]),
        ({"leader_payoffs": [[1], [2]], "follower_payoffs": [[0], [1]]}, {}, ["3.2"]),
    ],
)
def test_no_admissible_attack_is_proved(game, attack, assumptions):
    certificate = searched(game, **attack)
    assert (certificate.verdict, certificate.scope) == ("rejected", "none_admissible")
    assert [obstacle.assumption for obstacle in certificate.obstacles] == assumptions


def test_a_mixed_honeypot_is_found_where_no_row_baits():
    game = {
        "leader_payoffs": [[0, 1, 0], [0, 0, 0], [0, 0, 0]],
        "follower_payoffs": [[1, "0.6", 0], [0, "0.6", 1], [0, 0, 1]],
    }
    certificate = searched(game, c="0.01")
    assert certificate.honeypot_lp.value == Fraction(1, 10)
    assert certificate.attack.honeypot == (Fraction(1, 2), Fraction(1, 2), 0)


def test_a_game_too_wide_to_search_keeps_its_value(monkeypatch):
    monkeypatch.setattr(job_limits, "SEARCHED_ACTIONS", 1)
    monkeypatch.setattr(limits, "CELL_ACTIONS", 1)
    checked = check_instance(instance_of(**TOY_GAME, horizon=99, ucb={"c": 1}))
    assert (checked.certificate.verdict, checked.certificate.bounds) == ("undecided", None)
    assert checked.certificate.sse.value == Fraction(10, 11)
    assert sum("follower actions" in note for note in checked.notes) == 2


def best_pure_margin(instance, value):
    """Every admissible pair of rows, target and length, round by round."""
    leader, follower = instance.game.leader.rows(), instance.game.follower.rows()
    m, n, margins = len(leader), len(leader[0]), []
    for target, bait, row in product(range(n), range(m), range(m)):
        baits = all(follower[bait][target] > follower[bait][k] for k in range(n) if k != target)
        for length in range(instance.horizon // 3) if baits and leader[row][target] > value else ():
            attack = Attack(target, pure(bait, m), pure(row, m), length)
            gained = locked_rounds(instance, attack) * (
                payoff(leader, attack.exploit, target) - value
            )
            margins.append(gained - (n + length) * (value - min(leader[bait])))
    return max(margins, default=None)


def test_the_search_matches_brute_force_on_small_games():
    random, compared = np.random.default_rng(0), 0
    while compared < 12:
        leader, follower = random.integers(0, 11, (2, 3, 3)).astype(object) * Fraction(1, 10)
        game = {"leader_payoffs": leader.tolist(), "follower_payoffs": follower.tolist()}
        certificate = searched(game, c=str(random.choice(["0.05", "0.2", "0.5"])), horizon=60)
        best = best_pure_margin(certificate.instance, certificate.sse.value)
        if best is not None:
            assert certificate.margin >= best
            compared += 1
