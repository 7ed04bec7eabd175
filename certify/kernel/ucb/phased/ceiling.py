"""Claims `bounds.ceiling` and `bounds.follower_at_least`, with noise or a history.

The rounds after the opening are cut into phases. In each early phase every played index is above
a stated level. Cells cover z, the least index that is played in the last phase, and the bound is
that of the worst cell. If z lies in (start, end]:

- in the round in which z was played, every index was at most `end`, which forces plays;
- at each action's last play its index was above the level of that play's phase, or above `start`
  in the last phase, which costs rewards.

The total is T times a rate, plus what each action earns above that rate: its surplus. The
follower's guarantee is the same bound for a leader whose payoff is minus the follower's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from certify.formulas.luck import (
    index_surplus,
    priced_row,
    priced_surplus,
    root_at_most,
    starving_surplus,
)
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.ceiling import require_cells, unbeaten_rows
from certify.kernel.ucb.phased.forced import ForcedPlays, Indices, forced_in_cells
from certify.kernel.ucb.phased.luck import ABOVE, BELOW, constant_line
from certify.kernel.ucb.phased.values import ActionWitness, Phase, PhasedCell, Price, Starving
from certify.model import limits
from certify.model.instance import Instance

Rows = Sequence[tuple[Fraction, Fraction]]  # each row's reward and payoff


@dataclass(frozen=True)
class Offers:
    """What the leader can do against one action. For each row of the game, `cheap` has one with
    no higher reward and `rich` one with no lower reward, each with no lower payoff."""

    cheap: Rows
    rich: Rows

    @property
    def best(self) -> Fraction:
        return max(payoff for _, payoff in self.rich)


def leader_offers(instance: Instance) -> list[Offers]:
    low, high, payoffs = instance.lower.follower, instance.upper.follower, instance.upper.leader
    return [
        Offers(unbeaten_rows(low, payoffs, action, 1), unbeaten_rows(high, payoffs, action, -1))
        for action in range(instance.game.n)
    ]


def spiteful_offers(instance: Instance) -> list[Offers]:
    """Every true mean is a mixture of the action's least and its most."""
    low, high = instance.lower.follower, instance.upper.follower
    ends = ((low.least(action), high.most(action)) for action in range(instance.game.n))
    return [Offers(*[[(least, -least), (most, -most)]] * 2) for least, most in ends]


class PhasedCeiling:
    def __init__(self, indices: Indices, phases: Sequence[Phase], claim: str) -> None:
        instance = indices.instance
        self.indices, self.phases, self.claim = indices, phases, claim
        self.worst = tuple(map(instance.lower.follower.least, range(instance.game.n)))
        self.first_round = instance.opening + 1  # of the last phase, once the loop has run
        require(len(phases) <= limits.PHASES, claim, "has more phases than the limit")
        for phase in phases:
            in_order = self.first_round <= phase.until < indices.rounds
            require(in_order, claim, "the phases are out of order")
            rounds = self.first_round, phase.until
            holds = indices.exceeds(self.worst, phase.level, *rounds)
            require(holds, claim, "a phase's level is too high")
            self.first_round = phase.until + 1

    def _before_last_play(
        self, action: int, rows: Rows, rate: Fraction, phase: Phase, price: Price, plays: range
    ) -> Fraction:
        """The surplus of the plays before the last, if they are so many and it is in this phase."""
        indices, weight = self.indices, price.weight
        require(weight >= 0, self.claim, "has a negative multiplier")
        line, width = (
            indices.luck.line(ABOVE, price.bet, price.mean),
            indices.most_width(phase.until),
        )
        best_row = max(priced_row(payoff, reward, weight, line) for reward, payoff in rows)
        past, given = indices.past.counts[action], indices.past_total(action) + line.constant
        # A tangent in place of √samples makes the bound linear. The best one touches at its peak.
        fall = rate + weight * phase.level - best_row
        least, most = (REAL.sqrt(past + end).upper for end in (plays[0], plays[-1]))
        peak = REAL.enclose(weight * width / (2 * fall)).upper if fall > 0 else most
        guess = max(least, min(most, peak))

        def surplus(count: int) -> Fraction:
            root = root_at_most(past + count, guess)
            unearned = index_surplus(given, past + count, phase.level, width, root)
            return Fraction(priced_surplus(count, best_row, rate, weight, unearned))

        return REAL.enclose(max(surplus(plays[0]), surplus(plays[-1]))).upper

    def _starved(
        self,
        action: int,
        rows: Rows,
        rate: Fraction,
        end: Fraction,
        starving: Starving,
        round_: int,
    ) -> Iterator[Fraction]:
        """The surplus of bringing the index down to `end`, if no row pays more than the rate.

        Rows that bring it down sooner may pay less. The index's surplus is concave in the plays of
        each row, so no mixture of rows is cheaper than the cheapest row alone.
        """
        indices, start = self.indices, starving.plays
        line, width = (
            indices.luck.line(BELOW, starving.bet, starving.mean),
            indices.least_width(round_),
        )
        too_few = [
            (indices.above_until(action, line, reward, end, width, start) - 1, payoff)
            for reward, payoff in rows
        ]
        if all(plays >= max(start, 1) for plays, _ in too_few):
            yield Fraction(starving_surplus(rate, too_few, REAL))

    def _is_idle(self, action: int, rounds: int, level: Fraction) -> bool:
        """Whether its history keeps an action from being played in so many first rounds."""
        if self.indices.opening_plays:
            return False
        indices, width = self.indices, self.indices.most_width(rounds)
        untouched = indices.surplus(action, constant_line(0), Fraction(0), level, width, 0)
        return untouched.high <= 0

    def _surplus(
        self, offers: Offers, cell: PhasedCell, witness: ActionWitness, fewest: int, most: int
    ) -> Fraction:
        """The action's surplus, wherever its last play lies."""
        indices, action, idle = self.indices, witness.action, witness.idle or 0
        phases = [*self.phases, Phase(indices.rounds, cell.start)]
        require(0 <= idle <= indices.rounds, self.claim, "has idle rounds outside the horizon")
        if idle and not self._is_idle(action, idle, min(phase.level for phase in phases)):
            idle = 0
        best = offers.best - cell.rate
        require(len(witness.prices) in (0, len(phases)), self.claim, "needs a price per phase")
        # If it is played in no phase, it has only its opening. Otherwise this case is harmless.
        cases = [best * indices.opening_plays] if fewest == indices.opening_plays else []
        for place, phase in enumerate(phases):
            earlier = range(max(fewest - 1, indices.opening_plays), min(most, phase.until - idle))
            if earlier and witness.prices:
                given = offers.rich, cell.rate, phase, witness.prices[place], earlier
                cases.append(best + self._before_last_play(action, *given))
            elif earlier:
                cases += [best * (earlier[0] + 1), best * (earlier[-1] + 1)]
        return max(cases, default=best * fewest)

    def _cell_total(
        self, offers: Sequence[Offers], cell: PhasedCell, end: Fraction | None, forced: ForcedPlays
    ) -> Fraction:
        rounds, rate = self.indices.rounds, cell.rate
        witnesses = {witness.action: witness for witness in cell.actions}
        fits = len(witnesses) == len(cell.actions) and witnesses.keys() <= set(range(len(offers)))
        require(fits, self.claim, "names an action twice, or one that does not exist")
        total, spare = rounds * rate, rounds - sum(forced.plays)
        for action, (offer, fewest) in enumerate(zip(offers, forced.plays, strict=True)):
            witness = witnesses.get(action, ActionWitness(action, ()))
            bounds = [self._surplus(offer, cell, witness, fewest, fewest + spare)]
            starving = witness.starving
            if (
                starving
                and end is not None
                and offer.best <= rate
                and 0 <= starving.plays <= fewest
            ):
                bounds += self._starved(action, offer.cheap, rate, end, starving, forced.round)
            total += min(bounds)
        return total

    def total(self, offers: Sequence[Offers], cells: Sequence[PhasedCell]) -> Fraction:
        starts = [cell.start for cell in cells]
        require_cells(starts, len(offers), self.claim)
        ends = [*starts[1:], None]
        found = forced_in_cells(self.indices, self.worst, starts, self.first_round, self.claim)
        worst = max(self._cell_total(offers, cells[at], ends[at], forced) for at, forced in found)
        return min(worst, self.indices.rounds * max(offer.best for offer in offers))
