"""What the checks share for all followers that draw their action at random.

Their proofs are for leaders that do not see the draw, and most bound only a mean over runs. Where
the payoffs alone bound a total as well, that bound is taken, since it holds on every run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import TypeVar

from certify.kernel.followers import Workload
from certify.kernel.game.bounds import ProvedTotals, require_within
from certify.kernel.game.values import Bases, Basis, Bounds, Span
from certify.kernel.require import needed_as, require, require_mixture
from certify.kernel.security.policy import require_one_coverage
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.coverage import CoverageInstance
from certify.model.errors import FalseClaim, FieldError, Undecided
from certify.model.game import Matrix, Mixture
from certify.model.instance import Instance

OwnBounds = TypeVar("OwnBounds", bound=Bounds)


@dataclass(frozen=True)
class PolicyTotals:
    """The least that a policy earns the leader, and what it earns the follower."""

    floor: Fraction
    follower: Span
    basis: Basis


def negated(payoffs: Matrix) -> Matrix:
    """A bound below a total is a bound above the total of these."""
    columns = tuple(tuple(-payoff for payoff in column) for column in payoffs.columns)
    return Matrix(columns, payoffs.denominator)


def require_few_actions(instance: Instance) -> None:
    """These checks compare every pair of the follower's actions."""
    if instance.game.n > limits.DRAWN_ACTIONS:
        raise Undecided(f"this follower is covered with at most {limits.DRAWN_ACTIONS:,} actions")


def require_policy(instance: Instance, policy: Sequence[Mixture]) -> None:
    if isinstance(instance, CoverageInstance):
        return require_one_coverage(instance.game, policy)
    require(len(policy) == instance.game.n, "bounds.policy", "needs an entry for each action")
    for mix, _ in groupby(policy):
        require_mixture(mix, instance.game.m, "bounds.policy")


def plain_totals(instance: Instance, policy: Sequence[Mixture]) -> PolicyTotals:
    """They hold whichever action meets each of the policy's mixtures."""
    lower, upper, rounds = instance.lower, instance.upper, instance.rounds
    mixes = [mix for mix, _ in groupby(policy)]
    payoff = min(min(lower.leader.against(mix)) for mix in mixes)
    least = min(min(lower.follower.against(mix)) for mix in mixes)
    most = max(max(upper.follower.against(mix)) for mix in mixes)
    return PolicyTotals(rounds * payoff, Span(rounds * least, rounds * most), "certain")


def proved_totals(
    instance: Instance, policy: PolicyTotals, ceiling: Fraction, guarantee: Fraction
) -> ProvedTotals:
    """`ceiling` and `guarantee` bound the leader's and the follower's expected totals."""
    most = instance.rounds * instance.upper.leader.most()
    least = instance.rounds * instance.lower.follower.least()
    basis = Bases(
        policy.basis,
        "expectation" if ceiling < most else "certain",
        "expectation" if guarantee > least else "certain",
    )
    return ProvedTotals(
        policy.floor, min(ceiling, most), max(guarantee, least), policy.follower, basis
    )


def check_drawn(
    certificate: Certificate,
    kind: type[OwnBounds],
    proved: Callable[[Instance, OwnBounds], ProvedTotals],
) -> str:
    require_few_actions(certificate.instance)
    bounds = needed_as(kind, certificate.bounds, "bounds")
    try:
        totals = require_within(certificate, proved(certificate.instance, bounds))
    except FieldError as outside_the_proof:
        raise FalseClaim(f"bounds: {outside_the_proof}") from outside_the_proof
    box = certificate.instance.box
    scope = f", in every game of the ranges{box.doubt}" if box else ""
    return f"{bounds.verdict}; if leaders do not see the follower's draw, {totals}{scope}"


def plain_workload(certificate: Certificate) -> Workload:
    """Enough for bounds that pass over the game a few times."""
    m, n = certificate.instance.game.leader.shape
    return [(m * n // 100 + 5 * n * min(m, 10), certificate.bounds)]
