"""The leaders that `searched` tries. They are built from the payoffs alone, for any follower."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np

from certify.games.pure import pure
from certify.lab.plan import Plan, Style
from certify.model.game import Mixture
from certify.model.instance import Instance

_STYLES: tuple[Style, ...] = ("punish", "steer", "fixed")
_BLINDER: dict[Style, tuple[Style, ...]] = {"steer": ("fixed", "punish"), "punish": ("fixed",)}
_WINDOWS = (1, 2, 3, 5, 10, 30, 100, 300, 1000)
_BAIT_SHARES = (0, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_GREED = 40  # steps from the gentle mixture to the greedy one
_MOST_TARGETS, _MOST_ROWS = 8, 4


class Recipe(NamedTuple):
    """One leader, as a place on each of the family's ladders."""

    target: int = 0  # among the actions that can pay the leader most
    style: int = 0
    greed: int = _GREED
    greedy: int = 0  # the target's best row for the leader, its second best, or the commitment
    gentle: int = 0  # among the rows that make the target look best
    punishment: int = 0
    window: int = 0
    bait_share: int = 0
    bait: int = 0  # as `gentle`


class Family:
    def __init__(
        self, instance: Instance, commitment: Mixture, response: int, may_watch: bool
    ) -> None:
        game = self._game = instance.game
        self._rounds, self._commitment = instance.rounds, commitment
        self._styles = [style for style in _STYLES if may_watch or style != "steer"]
        self._earned, self._paid = (
            np.array(side.rows(), float) for side in (game.leader, game.follower)
        )
        richest = np.argsort(-self._earned.max(axis=0), kind="stable")[: _MOST_TARGETS - 1]
        self._targets = list(dict.fromkeys([*richest.tolist(), response]))
        self._rows: dict[int, Mixture] = {}
        rows = min(game.m, _MOST_ROWS)
        self._sizes = Recipe(
            len(self._targets),
            len(self._styles),
            _GREED + 1,
            3,
            rows,
            4,
            len(_WINDOWS),
            len(_BAIT_SHARES),
            rows,
        )

    def first_tries(self) -> Iterator[Recipe]:
        """Each style at its plainest, and then with less greed, a longer memory or a bait."""
        variants: tuple[dict[str, int], ...] = (
            {},
            {"bait_share": _BAIT_SHARES.index(0.5), "window": 5},
            {"greed": _GREED // 2, "window": 3},
            {"bait_share": _BAIT_SHARES.index(0.02), "window": 5},
            {"greed": _GREED - 2, "greedy": 2, "punishment": 1},
        )
        for target in range(len(self._targets)):
            for variant in variants:
                for style in range(len(self._styles)):
                    yield Recipe(target, style, **variant)

    def varied(self, recipe: Recipe, random: Random) -> Recipe:
        """A step or a leap on one or two ladders."""
        places = list(recipe)
        for ladder in random.sample(range(len(places)), random.choice((1, 1, 2))):
            size = self._sizes[ladder]
            step = places[ladder] + random.choice((-3, -2, -1, -1, 1, 1, 2, 3))
            places[ladder] = random.choice((min(max(step, 0), size - 1), random.randrange(size)))
        return Recipe(*places)

    def blinder(self, recipe: Recipe) -> list[Recipe]:
        """The same leader seeing nothing, and seeing only actions, if it now sees more."""
        styles = _BLINDER.get(self._styles[recipe.style], ())
        return [recipe._replace(style=self._styles.index(style)) for style in styles]

    def reactive(self) -> Plan:
        """The plainest leader that sees only actions, aimed at the action that can pay it most."""
        return replace(self.plan(Recipe()), name="reactive")

    def _pure(self, row: int | np.integer) -> Mixture:
        return self._rows.setdefault(int(row), pure(int(row), self._game.m))

    def plan(self, recipe: Recipe) -> Plan:
        earned, paid, style = self._earned, self._paid, self._styles[recipe.style]
        target = self._targets[recipe.target]
        rivals = np.delete(paid, target, axis=1).max(axis=1, initial=paid.min())
        lures = np.lexsort((-earned[:, target], rivals - paid[:, target]))
        richest = np.lexsort((-paid[:, target], -earned[:, target]))
        greedy = (self._pure(richest[0]), self._pure(richest[:2][-1]), self._commitment)
        share, gentle = Fraction(recipe.greed, _GREED), self._pure(lures[recipe.gentle])
        pairs = zip(greedy[recipe.greedy], gentle, strict=True)
        mixtures = [tuple(share * a + (1 - share) * b if a or b else a for a, b in pairs)]
        if style != "fixed":
            # Against each rival: favour the target most, starve the rival, earn most, or lure.
            scores = (
                paid[:, [target]] - paid,
                -paid,
                earned,
                np.outer(paid[:, target] - rivals, np.ones(self._game.n)),
            )
            rows = np.lexsort((-earned, -scores[recipe.punishment]), axis=0)[0]
            mixtures = [
                mixtures[0] if k == target else self._pure(row) for k, row in enumerate(rows)
            ]
        bait_rounds = int(_BAIT_SHARES[recipe.bait_share] * self._rounds)
        if bait_rounds:
            mixtures.append(self._pure(lures[recipe.bait]))
        window = _WINDOWS[recipe.window] if style == "punish" else 0
        return Plan(
            "searched", style, tuple(mixtures), target, window=window, bait_rounds=bait_rounds
        )
