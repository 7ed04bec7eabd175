"""Claim `bounds`: what any leader can get, and what that costs the follower."""

from certify.kernel.game.bounds import ProvedTotals, require_within
from certify.kernel.require import conditions, needed_as, shown
from certify.kernel.ucb.ceiling import ceiling_total
from certify.kernel.ucb.floor import policy_totals
from certify.kernel.ucb.guarantee import guaranteed_total
from certify.kernel.ucb.limit import check_limit
from certify.kernel.ucb.values import UcbBounds
from certify.kernel.values import Certificate


def check_bounds(certificate: Certificate) -> str:
    instance, bounds = certificate.instance, needed_as(UcbBounds, certificate.bounds, "bounds")
    floor, steered = policy_totals(instance, bounds.policy, bounds.floor_witness)
    witness = bounds.ceiling_witness
    ceiling = ceiling_total(instance, witness)
    guarantee = guaranteed_total(instance, witness.warm_up, witness.cells[0].start)
    totals = require_within(certificate, ProvedTotals(floor, ceiling, guarantee, steered))
    check_limit(instance.game, bounds.limit, bounds.limit_witness)
    return f"{bounds.verdict}; W = {shown(bounds.limit)}; {totals}{conditions(instance)}"
