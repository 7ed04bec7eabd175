"""All the bounds of a phased witness, on one event."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from certify.kernel.game.values import Span
from certify.kernel.ucb.phased.ceiling import PhasedCeiling, leader_offers, spiteful_offers
from certify.kernel.ucb.phased.floor import phased_policy_totals
from certify.kernel.ucb.phased.forced import Indices
from certify.kernel.ucb.phased.luck import luck_with
from certify.kernel.ucb.phased.values import Deadlines, PhasedWitness
from certify.model.instance import Instance


def indices_on(instance: Instance, deadlines: Sequence[Deadlines]) -> Indices:
    return Indices(instance, luck_with(instance, deadlines))


def phased_totals(
    indices: Indices, witness: PhasedWitness
) -> tuple[partial[tuple[Fraction, Span]], Fraction, Fraction]:
    """The check of a policy's floor, the ceiling, and the least that the follower earns."""
    instance = indices.instance
    ceiling = PhasedCeiling(indices, witness.phases, "bounds.phased_witness")
    most = ceiling.total(leader_offers(instance), witness.cells)
    guarantee = -ceiling.total(spiteful_offers(instance), [witness.guarantee])
    return partial(phased_policy_totals, indices), most, guarantee
