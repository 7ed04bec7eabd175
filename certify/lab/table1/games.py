"""The games of Table 1. The paper gives the toy; the two generators are our choice."""

from fractions import Fraction
from random import Random

from certify.model.game import Game, Matrix
from certify.model.security import Security, Stakes, Target

_ACTIONS = 10
_RESOURCES = 3


def _uniform(source: Random, low: float = 0.0, high: float = 1.0) -> Fraction:
    """In thousandths. Of Python's draws, only random() is the same in every release."""
    return Fraction(round(1000 * (low + (high - low) * source.random())), 1000)


def toy_game() -> Game:
    zero, one = Fraction(0), Fraction(1)
    return Game(
        Matrix.from_rows([[zero, zero], [one, zero]]),
        Matrix.from_rows([[one, zero], [Fraction(9, 20), Fraction(11, 20)]]),
    )


def matrix_game(seed: int) -> Game:
    """10×10, with independent payoffs that are uniform on [0, 1]."""
    source = Random(seed)

    def payoffs() -> Matrix:
        return Matrix.from_rows(
            [[_uniform(source) for _ in range(_ACTIONS)] for _ in range(_ACTIONS)]
        )

    return Game(payoffs(), payoffs())


def security_game(seed: int) -> Game:
    """Three guards on ten targets. A win is uniform on [½, 1], and a loss on [0, ½]."""
    source = Random(seed)
    targets = (
        Target(
            f"T{number}",
            defender=Stakes(_uniform(source, low=0.5), _uniform(source, high=0.5)),
            attacker=Stakes(_uniform(source, high=0.5), _uniform(source, low=0.5)),
        )
        for number in range(1, _ACTIONS + 1)
    )
    return Security(_RESOURCES, tuple(targets)).game()
