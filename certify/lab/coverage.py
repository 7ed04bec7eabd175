"""The leaders of a security game in coverage form. Each of a plan's mixtures is a coverage."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from certify.formats.tree import Node
from certify.games.coverage.floats import short_coverage, with_chance
from certify.games.scaled import Floats
from certify.jobs.instance.attack import read_attack
from certify.lab.family import Family, Recipe
from certify.lab.own import Leader
from certify.lab.plan import Plan
from certify.model.coverage import CoverageGame, CoverageInstance
from certify.model.errors import InputError
from certify.model.game import Game, Matrix, Mixture

_PARTS, _SLACK = 10**6, 1e-6


class CoverageFamily(Family):
    """The family of the game of two rows. Around its target, a leader keeps to the commitment."""

    def __init__(
        self, instance: CoverageInstance, commitment: Mixture, response: int, may_watch: bool
    ) -> None:
        chance = commitment[response]
        super().__init__(instance.two_rows(), (chance, 1 - chance), response, may_watch)
        self._whole, self._coverage = instance.game, np.array(commitment, float)

    def plan(self, recipe: Recipe) -> Plan:
        plan, game = super().plan(recipe), self._whole
        answers = 0 if plan.style == "fixed" else game.n

        def coverage(place: int, mix: Mixture) -> Mixture:
            if place < answers and place != plan.target:
                return game.answer(plan.mixtures, place)
            chances = with_chance(self._coverage, plan.target, float(mix[0]))
            return short_coverage(chances, game.resources, _PARTS)

        return replace(plan, mixtures=tuple(coverage(*each) for each in enumerate(plan.mixtures)))


def _wanted(game: CoverageGame) -> str:
    return f"{game.n} chances from 0 to 1, one for each target, that sum to {game.resources}"


def typed_coverage(node: Node, game: CoverageGame) -> Mixture:
    """A list of chances, or chances by the targets' names."""
    column = Matrix(((0,) * game.n,), 1)
    chances = read_attack({"exploit": node}, Game(column, column, game.follower_actions)).exploit
    if not chances or not game.is_coverage(chances):
        raise InputError(f'leader: a coverage has {_wanted(game)} ("1/3" is a third)')
    return chances


class _Shares:
    """A user's leader, whose coverage is handed on as each target's share of the resources."""

    def __init__(self, own: Leader, game: CoverageGame) -> None:
        self._own, self._game, self.observe = own, game, own.observe

    def choose(self) -> Floats:
        given, game = self._own.choose(), self._game
        with suppress(TypeError, ValueError):
            chances: Floats = np.array(given, float)
            fits = chances.shape == (game.n,) and 0 <= chances.min() <= chances.max() <= 1 + _SLACK
            if fits and abs(chances.sum() - game.resources) <= _SLACK * game.resources:
                return chances / float(chances.sum())
        raise InputError(f"leader: choose() returned {given!r:.80}; return {_wanted(game)}")


def own_plan(game: CoverageGame, factory: Callable[[int], Any]) -> Plan:
    """Payoffs are affine in a coverage, which is a mean of piles of all resources on one target."""

    def shares(seed: int) -> Any:
        own = factory(seed)
        return _Shares(own, game) if isinstance(own, Leader) else own

    none = (Fraction(0),)
    piles = (
        none * j + (Fraction(game.resources),) + none * (game.n - 1 - j) for j in range(game.n)
    )
    target = max(range(game.n), key=game.leader.most)
    return Plan("own", "fixed", tuple(piles), target, factory=shares)
