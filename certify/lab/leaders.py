"""From a certificate to the simulator's plans, and from its runs back to the certificate."""

import operator
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, replace
from fractions import Fraction
from typing import Literal

from certify.formulas.swap_regret import pathwise_bound, swap_regret
from certify.kernel.game.values import Sse
from certify.kernel.ucb.values import Attack
from certify.kernel.values import Certificate
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.results import Promise, Run
from certify.model.errors import InputError, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

_RELATIONS = {"exactly": operator.eq, "at least": operator.ge, "at most": operator.le}
_Claim = tuple[str, Literal["exactly", "at least", "at most"], Fraction | int]


def certificate_for(
    instance: Instance, leaders: Collection[str], progress: Progress
) -> Certificate:
    """No more of a certificate than these leaders need. Attacks are always aimed at UCB."""
    from certify.jobs.check import check_instance, solve_sse

    if set(leaders) <= {"myopic", "sse"}:
        return solve_sse(instance, progress).certificate
    return check_instance(instance, progress, bounds="steer" in leaders).certificate


def sse_of(certificate: Certificate) -> Sse:
    if certificate.sse is None:
        raise Undecided("the Stackelberg value was not found")
    return certificate.sse


def _attack(certificate: Certificate, until_dominant: bool) -> Attack:
    keys, found = certificate.instance.attack, certificate.attack
    if found:
        # A searched length is no lower limit on a honeypot that ends by itself.
        rounds = keys.honeypot_rounds or 0 if until_dominant else found.honeypot_rounds
        return Attack(found.target, found.honeypot, found.exploit, rounds)
    if keys.target is not None and keys.honeypot and keys.exploit:
        return Attack(keys.target, keys.honeypot, keys.exploit, keys.honeypot_rounds or 0)
    if certificate.scope != "none_admissible":
        raise Undecided("no attack was found; give one under `attack`")
    raise InputError(
        "no honeypot-and-trap attack meets Assumptions 3.1 and 3.2 here; give a target and both "
        "mixtures under `attack`, or try the leader `steer`"
    )


def _steering(certificate: Certificate) -> plan.Plan:
    """The floor's policy, unless noise alone keeps the floor from showing a gain.

    Such a floor is weak, and its policy may be too, which would make the follower look safe.
    """
    instance, bounds = certificate.instance, certificate.bounds
    if bounds is None:
        raise Undecided("no steering policy was found; `certify check` says why")
    if instance.is_noisy and bounds.verdict == "open":
        quiet = certificate_for(replace(instance, noise=None), ["steer"], silent).bounds
        if quiet and quiet.verdict == "exploitable" and quiet.policy != bounds.policy:
            return replace(plan.steer(instance.game, quiet.policy), ignores_noise=True)
    return plan.steer(instance.game, bounds.policy)


def plan_for(leader: str, certificate: Certificate, until_dominant: bool = False) -> plan.Plan:
    game, sse = certificate.instance.game, sse_of(certificate)
    if leader == "sse":
        return plan.commit(sse.mix, sse.response)
    if leader == "myopic":
        return plan.myopic(game)
    if leader == "steer":
        return _steering(certificate)
    return plan.trap(
        *astuple(_attack(certificate, until_dominant)),
        revert_to=sse.mix if leader == "revert" else None,
        until_dominant=until_dominant,
    )


def bound_on_path(match: Match, run: Run, sse: Sse) -> Fraction:
    """T·V + Σλ·R, exactly, with the multipliers that prove V."""
    met = defaultdict(list)
    for move, action, times in run.plays:
        met[action].append((times, match.follower_payoffs[move]))
    pairs = (
        (
            face.weight * rival.weight,
            swap_regret((t, paid[face.action], paid[rival.action]) for t, paid in met[face.action]),
        )
        for witness in sse.witnesses
        for face in witness.faces
        if face.weight and met[face.action]
        for rival in witness.rivals
    )
    return Fraction(pathwise_bound(match.instance.rounds, sse.value, pairs))


def _claims(certificate: Certificate, played: plan.Plan) -> Iterator[_Claim]:
    lock_in, quantities, bounds = certificate.lock_in, certificate.quantities, certificate.bounds
    if played.traps and not played.until_dominant:
        if lock_in and quantities:
            escape = quantities.tau + lock_in.rounds + 1
            yield "escape_round", "exactly" if lock_in.switch else "at least", escape
        if certificate.whole_horizon and played.name == "revert":
            yield "total", "at least", certificate.whole_horizon.total_at_least
    if bounds:
        if played.name == "steer" and not played.ignores_noise:
            yield "total", "at least", bounds.floor
        yield "total", "at most", bounds.ceiling
        yield "follower_total", "at least", bounds.follower_at_least


def promises(
    certificate: Certificate, played: plan.Plan, runs: Sequence[Run]
) -> tuple[Promise, ...]:
    """What the certificate says of this plan against UCB, beside what happened.

    Without noise a claim has no chance of failure, so a broken one is a fault of ours.
    """
    never, found = certificate.instance.rounds + 1, []
    for figure, relation, value in _claims(certificate, played):
        seen = (getattr(run, figure) for run in runs)
        kept = sum(_RELATIONS[relation](never if s is None else s, value) for s in seen)
        if kept < len(runs) and not certificate.instance.is_noisy:
            raise RuntimeError(f"a run contradicts our certificate: {figure} {relation} {value}")
        is_never = figure == "escape_round" and value == never
        found.append(Promise(figure, relation, None if is_never else value, kept))
    return tuple(found)
