"""Claim `bounds.floor`, with noise or a history: the steering policy earns at least this much.

Cells cover z, the least index that is played after a warm-up, and the floor is the worst cell's.
If z lies in (start, end], each action has a cap, because it is never played again once even its
luckiest index cannot pass `start`. And each has had the plays that bring its index down to `end`.
The warm-up itself may go wholly to the action on which it costs most.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from certify.formulas.bounds import capped_total
from certify.formulas.luck import warm_up_loss
from certify.kernel.game.values import Span
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.ceiling import require_cells
from certify.kernel.ucb.floor import paid_by
from certify.kernel.ucb.phased.forced import Indices, forced_in_cells
from certify.kernel.ucb.phased.luck import ABOVE, constant_line
from certify.kernel.ucb.phased.values import FloorCell
from certify.kernel.ucb.values import FloorWitness
from certify.model.game import Mixture

Ranges = Sequence[tuple[int, int]]  # each action's fewest plays and its cap


def is_lucky_cap(
    indices: Indices, action: int, mean: Fraction, level: Fraction, warm_up: int, cap: int
) -> bool:
    """Whether the action is not played after the warm-up once it has had `cap` plays."""
    if not indices.opening_plays <= cap < indices.rounds:
        return cap >= indices.rounds
    width, line = indices.most_width(indices.rounds), indices.luck.tightest(ABOVE, mean, cap)
    if cap >= indices.opening_plays + warm_up:  # it cannot pass its cap without stopping there
        line = line if cap else constant_line(0)
        return indices.surplus(action, line, mean, level, width, cap).high <= 0
    # The warm-up may carry it past the cap. A concave surplus that has begun to fall stays down.
    at_cap, beyond = (indices.surplus(action, line, mean, level, width, cap + i) for i in (0, 1))
    return at_cap.high <= 0 and beyond.high <= at_cap.low


def _ranges(
    indices: Indices,
    least: Sequence[Fraction],
    most: Sequence[Fraction],
    witness: FloorWitness,
    claim: str,
) -> Iterator[Ranges]:
    """The plays of each action, in every cell in which z can lie."""
    cells = [FloorCell(witness.level, witness.caps), *(witness.higher_cells or ())]
    starts, warm_up = [cell.start for cell in cells], witness.warm_up
    require_cells(starts, len(least), claim)
    require(warm_up >= 0, claim, "the warm-up is negative")
    first_round = indices.instance.opening + warm_up + 1
    require(first_round <= indices.rounds, claim, "the warm-up does not fit the horizon")
    for place, forced in forced_in_cells(indices, least, starts, first_round, claim):
        caps = cells[place].caps
        require(len(caps) == len(least), claim, "needs a cap for each action")
        for action, cap in enumerate(caps):
            holds = is_lucky_cap(indices, action, most[action], starts[place], warm_up, cap)
            require(holds, claim, f"action {action + 1} may be played more often")
        yield list(zip(forced.plays, caps, strict=True))


def _cell_total(rounds: int, free: int, ranges: Ranges, payoffs: Sequence[Fraction]) -> Fraction:
    """Any rate gives a true bound. The best is where the worst actions' caps fill the horizon."""
    left = rounds - sum(fewest for fewest, _ in ranges)
    for rate, (fewest, cap) in sorted(zip(payoffs, ranges, strict=True)):  # noqa: B007
        left -= cap - fewest
        if left <= 0:
            break
    pairs = list(zip(ranges, payoffs, strict=True))
    below = [(cap, payoff) for (_, cap), payoff in pairs if payoff < rate]
    above = [(fewest, payoff) for (fewest, _), payoff in pairs if payoff > rate]
    lost = warm_up_loss(free, rate, below, REAL)
    return Fraction(capped_total(rounds, rate, below + above) - lost)


def phased_policy_totals(
    indices: Indices, policy: Sequence[Mixture], witness: FloorWitness, claim: str
) -> tuple[Fraction, Span]:
    """The least that the policy earns the leader, and what it earns the follower."""
    least, most, payoffs = paid_by(indices.instance, policy, claim)
    cells = list(_ranges(indices, least, most, witness, claim))
    rounds, free = indices.rounds, indices.opening_plays + witness.warm_up

    def least_total(values: Sequence[Fraction]) -> Fraction:
        in_cells = min(_cell_total(rounds, free, ranges, values) for ranges in cells)
        return max(in_cells, rounds * min(values))

    return least_total(payoffs), Span(least_total(least), -least_total([-mean for mean in most]))
