"""Claim `bounds`: what any leader can get, and what that costs the follower."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from certify.kernel.game.bounds import ProvedTotals, require_within
from certify.kernel.game.values import Span
from certify.kernel.require import conditions, needed, needed_as, require, shown
from certify.kernel.ucb.ceiling import ceiling_total
from certify.kernel.ucb.floor import policy_totals
from certify.kernel.ucb.guarantee import guaranteed_total
from certify.kernel.ucb.limit import check_limit, safety_level
from certify.kernel.ucb.values import FloorWitness, UcbBounds
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import Instance

Floors = Callable[[Sequence[Mixture], FloorWitness, str], tuple[Fraction, Span]]
Met = Callable[[Mixture], Sequence[Mixture]] | None  # a fixed coverage, as each action meets it


def with_floors(bounds: UcbBounds, met: Met, floors: Floors, *others: Fraction) -> ProvedTotals:
    floor, steered = floors(bounds.policy, bounds.floor_witness, "bounds.floor")
    blind, (ceiling, guarantee) = None, others
    if bounds.blind and bounds.blind_witness:  # a policy that is the same for every action
        policy = met(bounds.blind.mix) if met else [bounds.blind.mix] * len(bounds.policy)
        blind = floors(policy, bounds.blind_witness, "bounds.blind")[0]
    return ProvedTotals(floor, ceiling, guarantee, steered, blind_floor=blind)


def proved_totals(instance: Instance, bounds: UcbBounds, met: Met = None) -> ProvedTotals:
    if phased := bounds.phased_witness:
        from certify.kernel.ucb.phased.bounds import indices_on, phased_totals

        require(not bounds.ceiling_witness, "bounds", "has two witnesses for the ceiling")
        indices = indices_on(instance, phased.deadlines)
        return with_floors(bounds, met, *phased_totals(indices, phased))
    witness = needed(bounds.ceiling_witness, "bounds.ceiling_witness")
    ceiling = ceiling_total(instance, witness)
    guarantee = guaranteed_total(instance, witness.warm_up, witness.cells[0].start)
    return with_floors(bounds, met, partial(policy_totals, instance), ceiling, guarantee)


def check_bounds(certificate: Certificate) -> str:
    instance, bounds = certificate.instance, needed_as(UcbBounds, certificate.bounds, "bounds")
    if instance.is_noisy and certificate.lock_in and (box := certificate.lock_in.exploration):
        is_shared = bool(box.by_bets) == bool(bounds.phased_witness)
        require(is_shared, "bounds", "and the lock-in bound noise in two ways, each with all of δ")
    return check_with(certificate, instance, bounds, None)


def check_with(certificate: Certificate, instance: Instance, bounds: UcbBounds, met: Met) -> str:
    totals = require_within(certificate, proved_totals(instance, bounds, met))
    check_limit(instance.upper, safety_level(instance.lower), bounds.limit, bounds.limit_witness)
    limit = f"W {'≤' if instance.box else '='} {shown(bounds.limit)}"
    return f"{bounds.verdict}; {limit}; {totals}{conditions(instance)}"
