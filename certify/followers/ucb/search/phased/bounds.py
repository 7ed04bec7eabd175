"""Choose the phases and the share of δ for deadlines, and put the phased witnesses together."""

from dataclasses import replace
from fractions import Fraction
from math import inf

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.level import Hulls, ceiling_hulls
from certify.followers.ucb.search.phased.ceiling import PhasedCeilingSearch
from certify.followers.ucb.search.phased.deadlines import find_deadlines
from certify.followers.ucb.search.phased.float_luck import FloatLuck, HeadStart
from certify.followers.ucb.search.phased.floor import proved_level
from certify.games.scaled import Unit
from certify.kernel.ucb.phased.bounds import indices_on
from certify.kernel.ucb.phased.luck import kept_for_bets
from certify.kernel.ucb.phased.values import Deadlines, Phase, PhasedCell, PhasedWitness
from certify.model.game import Matrix


class Event:
    """The event that the claims rest on, for the kernel and in floats."""

    def __init__(self, floats: FloatInstance, found: tuple[Deadlines, HeadStart] | None = None):
        self.deadlines = (found[0],) if found else ()
        self.indices = indices_on(floats.instance, self.deadlines)
        self.luck = FloatLuck(
            floats, float(max(self.indices.luck.limits)), (found[1],) if found else ()
        )


class AnyLeaderSearch:
    """The ceiling and the guarantee. `shares` of the horizon are where the early phases end."""

    def __init__(self, event: Event, hulls: tuple[Hulls, Hulls], shares: tuple[float, ...]) -> None:
        luck, instance = event.luck, event.indices.instance
        opening, room = instance.opening, instance.rounds - instance.opening
        ends = {opening + int(room * share) for share in shares} - {opening}
        self.event, self.untils = event, [*sorted(ends), instance.rounds]
        self.firsts = [1 + until for until in (opening, *self.untils[:-1])]
        untils, firsts = (np.array(rounds, dtype=float) for rounds in (self.untils, self.firsts))
        self.levels = luck.best_level(hulls[1].rewards[:, 0], firsts, untils)
        self.ceiling = PhasedCeilingSearch(luck, *hulls, untils, self.levels)

    def _guarantee(self, level: Fraction) -> PhasedCell:
        floats, instance = self.event.luck.floats, self.event.indices.instance
        actions = range(instance.game.n)
        ends = [
            [instance.lower.follower.least(k) for k in actions],
            [instance.upper.follower.most(k) for k in actions],
        ]
        rewards = Matrix.from_rows(ends)
        losses = replace(rewards, columns=tuple((-low, -high) for low, high in rewards.columns))
        hulls = Hulls(floats, rewards, losses, Unit(losses.least(), floats.follower.size))
        search = PhasedCeilingSearch(
            self.event.luck, hulls, hulls, self.ceiling.untils, self.levels
        )
        search.in_one_cell()
        return next(search.witness(level))

    def witness(self) -> PhasedWitness:
        indices, lower = self.event.indices, self.event.indices.instance.lower
        worst = [lower.follower.least(action) for action in range(lower.n)]
        *phases, last = (
            Phase(until, proved_level(indices, self.event.luck, worst, guess, (first, until)))
            for guess, first, until in zip(self.levels, self.firsts, self.untils, strict=True)
        )
        cells = tuple(self.ceiling.witness(last.level))
        return PhasedWitness(
            self.event.deadlines, tuple(phases), cells, self._guarantee(last.level)
        )


_NOISY_SHARES = ((1 / 256, 1 / 32, 1 / 4),)
_EXACT_SHARES = ((), (1 / 2,))
_SMALL_C_SHARES = (1 / 16, 2 / 3)


def _with_deadlines(plain: AnyLeaderSearch, hulls: tuple[Hulls, Hulls]) -> AnyLeaderSearch | None:
    """Where the worst cell is one in which the safest action has been unlucky early on."""
    luck, ceiling = plain.event.luck, plain.ceiling
    floats, instance, worst = luck.floats, luck.floats.instance, hulls[1].rewards[:, 0]
    if not (instance.noise and luck.is_coin) or ceiling.worst_level > worst.max():
        return None
    safest, kept = int(worst.argmax()), kept_for_bets(instance.noise)
    mean, chance = instance.lower.follower.least(safest), float(instance.noise.delta - kept)
    found = find_deadlines(luck, safest, mean, _SMALL_C_SHARES[-1] * luck.rounds, 0.999 * chance)
    if found is None or found[1].level <= ceiling.worst_level:
        return None
    return AnyLeaderSearch(Event(floats, found), hulls, _SMALL_C_SHARES)


def any_leader_searches(event: Event, floor: float) -> list[tuple[float, AnyLeaderSearch]]:
    """The best ceiling on the given event, and perhaps a lower one on an event with deadlines."""
    floats = event.luck.floats
    hulls = ceiling_hulls(floats)
    found: list[tuple[float, AnyLeaderSearch]] = []
    for shares in _NOISY_SHARES if floats.sigma else _EXACT_SHARES:
        search = AnyLeaderSearch(event, hulls, shares)
        found.append(
            (search.ceiling.refine(floor, min([inf, *(each[0] for each in found)])), search)
        )
    best = min(found, key=lambda each: each[0])
    other = _with_deadlines(best[1], hulls)
    return [best, (other.ceiling.refine(floor, best[0]), other)] if other else [best]
