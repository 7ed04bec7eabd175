"""Put the floor, the ceiling, the limit and the follower's totals together."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf

import numpy as np

from certify.followers.ucb.search.blind import best_blind_mixture
from certify.followers.ucb.search.blind_coverage import best_blind_coverage
from certify.followers.ucb.search.ceiling import CeilingSearch
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.floor import FloorSearch
from certify.followers.ucb.search.level import PolicyHulls, ceiling_hulls
from certify.followers.ucb.search.limit import find_limit
from certify.followers.ucb.search.phased.bounds import AnyLeaderSearch, Event, any_leader_searches
from certify.followers.ucb.search.phased.float_luck import FloatLuck
from certify.followers.ucb.search.phased.floor import PhasedFloorSearch, PolicyFloors
from certify.games.rounding import power_below, rounded_down
from certify.games.scaled import Floats, unit_of
from certify.kernel.game.bounds import ProvedTotals
from certify.kernel.game.values import Blind, Span, Sse
from certify.kernel.security.policy import by_target
from certify.kernel.ucb.bounds import proved_totals, with_floors
from certify.kernel.ucb.ceiling import ceiling_total
from certify.kernel.ucb.limit import safety_level
from certify.kernel.ucb.phased.bounds import phased_totals
from certify.kernel.ucb.values import CeilingWitness, FloorWitness, LevelCell, UcbBounds
from certify.model import limits
from certify.model.errors import Undecided
from certify.model.game import Matrix, Mixture
from certify.model.progress import Progress

Policy = tuple[Mixture, ...]
_ORDINARY_LUCK = 2.0  # the log of a bet's wealth, which a proof takes to be about 8
_TIGHT = 2e-4  # of the leader's range a round; closer bounds are not worth a second search


def _shortened(total: Fraction, payoffs: Matrix, above: Fraction | None = None) -> Fraction:
    """A lower bound with fewer digits. It stays above `above`, if it was."""
    short = rounded_down(total, power_below(unit_of(payoffs).size) / 10**6)
    crosses = above is not None and short <= above <= total
    return total if crosses or total.denominator <= short.denominator else short


def _scaled_ceiling(floats: FloatInstance, floor: float) -> tuple[float, CeilingWitness]:
    instance, hulls = floats.instance, ceiling_hulls(floats)
    searches = [CeilingSearch(floats, *hulls, scaled) for scaled in (True, False)]
    lowest, best = inf, searches[0]
    for search in searches:
        if (total := search.refine(floor, lowest)) < lowest:
            lowest, best = total, search
    if lowest < instance.rounds * (hulls[0].best.max() - 1e-6) - 2 * instance.game.n:
        return lowest, best.witness()
    # One cell at the best payoff is exact, where floats might land a hair above it.
    plain = CeilingWitness(0, False, (LevelCell(best.level, instance.upper.leader.most(), ()),))
    return lowest, min((plain, best.witness()), key=partial(ceiling_total, instance))


class _BoundsSearch:
    """Each way to search drafts the witnesses, and the kernel's functions fill in the totals."""

    def __init__(
        self, floats: FloatInstance, sse: Sse, progress: Progress, is_coverage: bool
    ) -> None:
        self.best_blind = best_blind_coverage if is_coverage else best_blind_mixture
        self.met: Callable[[Mixture], Policy] = (
            by_target if is_coverage else lambda mix: (mix,) * floats.instance.game.n
        )
        self.floats, self.instance, self.sse = floats, floats.instance, sse
        self.progress, self.hulls = progress, PolicyHulls(floats)
        progress("the floor", 0, 1)
        self.exact = FloorSearch(floats, self.hulls)
        self.exact_floor, self.exact_rewards = self.exact.best_rewards()
        self.limit = find_limit(self.instance.upper, safety_level(self.instance.lower))

    def _draft(
        self, policy: Policy, blind: Mixture, witness: Callable[[Policy], FloorWitness]
    ) -> UcbBounds:
        zero = Fraction(0)
        return UcbBounds(
            floor=zero,
            ceiling=zero,
            verdict="open",
            follower_at_least=zero,
            follower_under_commitment=zero,
            follower_under_policy=Span(zero, zero),
            policy=policy,
            blind=Blind(zero, blind),
            limit=self.limit[0],
            floor_witness=witness(policy),
            limit_witness=self.limit[1],
            blind_witness=witness(self.met(blind)),
        )

    def without_noise(self) -> tuple[float, UcbBounds]:
        """With the estimated distance from the floor to the ceiling."""
        blind = self.best_blind(self.floats, self.sse, self.exact.totals)
        draft = self._draft(self.hulls.policy(self.exact_rewards), blind, self.exact.witness)
        self.progress("the ceiling", 0, 1)
        ceiling, witness = _scaled_ceiling(self.floats, self.exact_floor)
        draft = replace(draft, ceiling_witness=witness)
        found = self._completed(draft, partial(proved_totals, self.instance, met=self.met))
        return ceiling - self.exact_floor, found

    def _promising(self, floor: float, rewards: Floats) -> Floats:
        """Where next to no floor is proved, the policy that does best with ordinary luck."""
        rounds, honest = self.instance.rounds, self.floats.leader.point(self.sse.value)
        plain = rounds * self.hulls.best.min()
        if floor > min(rounds * honest, plain + (self.exact_floor - plain) / 10):
            return rewards
        search = PhasedFloorSearch(FloatLuck(self.floats, _ORDINARY_LUCK), self.hulls)
        hoped, promising, _ = search.best_rewards(self.exact_rewards)
        return promising if floor < plain + (hoped - plain) / 10 else rewards

    def in_phases(self) -> UcbBounds:
        event = Event(self.floats)
        search = PhasedFloorSearch(event.luck, self.hulls)
        floor, rewards, warm_up = search.best_rewards(self.exact_rewards)
        self.progress("the ceiling", 0, 1)

        def gap(found: tuple[float, AnyLeaderSearch]) -> float:
            """Deadlines leave less of δ to the bets, on which the floor rests."""
            floors = PolicyFloors(found[1].event.luck)
            return found[0] - float(
                floors.estimates(self.hulls.paid(rewards[None]), np.array([warm_up]))[0]
            )

        ceilings = any_leader_searches(event, floor)
        _, ceiling = min(ceilings, key=gap) if len(ceilings) > 1 else ceilings[0]
        floors = PolicyFloors(ceiling.event.luck)
        blind = self.best_blind(
            self.floats,
            self.sse,
            lambda paid: floors.estimates(paid, np.full(len(paid[0]), warm_up)),
        )
        promising = self._promising(floor, rewards)
        policy = self.hulls.policy(promising)
        draft = self._draft(
            policy, blind, lambda each: floors.witness(ceiling.event.indices, each, warm_up)
        )
        witness = ceiling.witness()
        totals = phased_totals(ceiling.event.indices, witness)
        draft = replace(draft, phased_witness=witness)
        return self._completed(
            draft, lambda bounds: with_floors(bounds, self.met, *totals), promising is not rewards
        )

    def _completed(
        self, draft: UcbBounds, prove: Callable[[UcbBounds], ProvedTotals], is_hope: bool = False
    ) -> UcbBounds:
        game, honest = self.instance.game, self.instance.rounds * self.sse.value
        proved = prove(draft)
        assert draft.blind and draft.blind_witness and proved.blind_floor is not None
        mix = draft.blind.mix
        # A policy that was chosen for its promise gives way only to a proved gain.
        if proved.blind_floor > (max(proved.floor, honest) if is_hope else proved.floor):
            draft = replace(draft, policy=self.met(mix), floor_witness=draft.blind_witness)
            return self._completed(draft, prove)
        floor, steered = _shortened(proved.floor, game.leader, honest), proved.follower_under_policy
        ceiling = -_shortened(-proved.ceiling, game.leader, -honest)
        return replace(
            draft,
            floor=floor,
            ceiling=ceiling,
            follower_at_least=_shortened(proved.follower_at_least, game.follower),
            follower_under_policy=Span(
                _shortened(steered.at_least, game.follower),
                -_shortened(-steered.at_most, game.follower),
            ),
            blind=Blind(_shortened(proved.blind_floor, game.leader, honest), mix),
        )


def find_bounds(
    floats: FloatInstance, sse: Sse, progress: Progress, is_coverage: bool = False
) -> UcbBounds:
    """With `is_coverage` the game is a security game's two rows, and `sse.mix` is a coverage."""
    instance = floats.instance
    if instance.game.n > limits.CELL_ACTIONS:
        raise Undecided(f"they cover at most {limits.CELL_ACTIONS:,} follower actions")
    search = _BoundsSearch(floats, sse, progress, is_coverage)
    if instance.is_noisy:
        return search.in_phases()
    gap, plain = search.without_noise()
    if instance.history and gap > _TIGHT * instance.rounds:
        return min(plain, search.in_phases(), key=lambda bounds: bounds.ceiling - bounds.floor)
    return plain
