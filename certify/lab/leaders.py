"""From a certificate to the simulator's plans, and from its runs back to the certificate."""

import operator
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, replace
from fractions import Fraction
from functools import partial
from math import log, sqrt
from typing import Literal

from certify.followers.choice import Choice
from certify.followers.table import follower_named
from certify.followers.ucb.keys import plain_ucb
from certify.formulas.swap_regret import pathwise_bound, swap_regret
from certify.kernel.game.bounds import best_floor
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.ucb.settings import Ucb
from certify.kernel.ucb.values import Attack
from certify.kernel.values import Certificate
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.lab.results import Promise, Run
from certify.model import job_limits
from certify.model.coverage import CoverageInstance
from certify.model.errors import InputError, Undecided
from certify.model.instance import AttackKeys, Instance
from certify.model.progress import Progress, silent

_PILOTS, _PILOT_ROUNDS = 5, 10**6
_RELATIONS = {"exactly": operator.eq, "at least": operator.ge, "at most": operator.le}
_Claim = tuple[str, Literal["exactly", "at least", "at most"], Fraction | int, str]


def aimed(instance: Instance, chosen: Choice | None, leader: str = "") -> Instance:
    """With the follower that the leaders are built against, where `chosen` plays.

    An instance's UCB stays that follower, except for `proved`. Any other gives way to `chosen`.
    """
    own = instance.follower
    if leader == "proved" and chosen:
        return replace(instance, follower=_unbatched(chosen).simplest)
    if chosen is None:
        aim = Choice.of(own) if own else None
    elif isinstance(chosen.base, Ucb) or not (own and isinstance(Choice.of(own).base, Ucb)):
        aim = chosen
    else:
        aim = Choice.of(own)
    if aim and isinstance(aim.base, Ucb):
        return replace(instance, follower=aim.base)
    return replace(instance, follower=aim and _unbatched(aim))


def _unbatched(chosen: Choice) -> Choice:
    return replace(chosen, given=tuple(pair for pair in chosen.given if pair[0] != "batch"))


def default_leader(instance: Instance) -> str:
    own = instance.follower
    against_ucb = "steer" if isinstance(instance, CoverageInstance) else "trap"
    return against_ucb if own and own.kind == Ucb.kind else "searched"


def certificate_for(
    instance: Instance, leaders: Collection[str], progress: Progress
) -> Certificate:
    """No more of a certificate than these leaders need, and the instance's follower has.

    With payoff ranges, `sse` is that of the middle game, which is the one that is played.
    """
    from certify.jobs.check import check_instance, solve_sse

    own = instance.follower
    bounds = not set(leaders).isdisjoint(plan.BOUNDED)
    traps = isinstance(own, Ucb) and not set(leaders).isdisjoint(plan.TRAPS)
    found = Certificate("sse", instance)
    if traps or (bounds and own and follower_named(own.kind).certifier):
        found = check_instance(instance, progress, bounds=bounds).certificate
        if not instance.box:
            return found
    return replace(found, sse=solve_sse(replace(instance, box=None), progress).certificate.sse)


def sse_of(certificate: Certificate) -> Sse:
    if certificate.sse is None:
        raise Undecided("the Stackelberg value was not found")
    return certificate.sse


def _attack(certificate: Certificate, until_dominant: bool) -> Attack:
    if isinstance(certificate.instance, CoverageInstance):
        raise InputError("a honeypot is left out in coverage form; try the leader `steer`")
    keys, found = certificate.instance.attack, certificate.attack
    if found:
        # A searched length is no lower limit on a honeypot that ends by itself.
        rounds = keys.honeypot_rounds or 0 if until_dominant else found.honeypot_rounds
        return Attack(found.target, found.honeypot, found.exploit, rounds)
    if keys.target is not None and keys.honeypot and keys.exploit:
        return Attack(keys.target, keys.honeypot, keys.exploit, keys.honeypot_rounds or 0)
    if not isinstance(certificate.instance.follower, Ucb):
        raise InputError(
            "a trap is found only against UCB; give one under `attack`, pass --c, or try the "
            "leader `searched`"
        )
    if certificate.scope != "none_admissible":
        raise Undecided("no attack was found; give one under `attack`")
    raise InputError(
        "no honeypot-and-trap attack meets Assumptions 3.1 and 3.2 here; give a target and both "
        "mixtures under `attack`, or try the leader `steer`"
    )


def _pilot_total(instance: Instance, policy: plan.Plan) -> Fraction:
    """On seeds that no simulation from seed 0 reaches."""
    short = replace(instance, horizon=min(instance.rounds, _PILOT_ROUNDS), attack=AttackKeys())
    pairing = Pairing(Match(short, policy), Choice.of(instance.learner))
    return sum((pairing.play(job_limits.SEEDS + k).total for k in range(_PILOTS)), Fraction(0))


def _bounds(certificate: Certificate) -> Bounds:
    if not follower_named(kind := certificate.instance.learner.kind).certifier:
        raise InputError(
            f"nothing is certified about {kind}, so there is no policy to steer by; try the "
            "leader `searched`"
        )
    if certificate.bounds is None:
        raise Undecided("no steering policy was found; `certify check` says why")
    return certificate.bounds


def _best_proved(certificate: Certificate) -> plan.Plan:
    """The leader of `certify check`'s answer: one mixture, the policy, or the reverting trap."""
    bounds, game = _bounds(certificate), certificate.instance.game
    if bounds.blind and bounds.blind.floor == best_floor(certificate):
        return plan.fixed(game, bounds.blind.mix)
    if bounds.floor == best_floor(certificate):
        return plan.steer(game, bounds.policy)
    return plan_for("revert", certificate)


def _steering(certificate: Certificate) -> plan.Plan:
    """The floor's policy, unless noise leaves it no proved gain and the noise-free one earns more.

    Such a floor is weak, and its policy may be too, which would make the follower look safe.
    """
    instance, bounds = certificate.instance, _bounds(certificate)
    proved = plan.steer(instance.game, bounds.policy)
    if instance.is_noisy and bounds.verdict != "exploitable" and not instance.learner.ranges:
        quiet = certificate_for(replace(instance, noise=None), ["steer"], silent).bounds
        if quiet and quiet.policy != bounds.policy:
            other = replace(plan.steer(instance.game, quiet.policy), ignores_noise=True)
            return max((proved, other), key=partial(_pilot_total, instance))
    return proved


def _caution(instance: Instance) -> plan.Caution:
    """With Appendix B's radius, which holds for all actions and counts with the chance 1 − δ."""
    (values, _), noise = plain_ucb(instance.follower), instance.noise
    logs = log(4 * instance.game.n * instance.rounds / noise.delta) if noise else 0
    radius = float(noise.sigma) * sqrt(2 * logs) if noise else 0.0
    return plan.Caution(float(values["c_squared"]), float(values["ahead"]), radius)


def plan_for(leader: str, certificate: Certificate, until_dominant: bool = False) -> plan.Plan:
    game, sse = certificate.instance.game, sse_of(certificate)
    if leader == "sse":
        return plan.commit(sse.mix, sse.response)
    if leader == "myopic":
        return plan.myopic(game)
    if leader == "steer":
        return _steering(certificate)
    if leader == "proved":
        return replace(_best_proved(certificate), name=leader)
    if leader == "cautious-trap":
        trap = plan.trap(*astuple(_attack(certificate, False)))
        return replace(trap, name=leader, caution=_caution(certificate.instance))
    return plan.trap(
        *astuple(_attack(certificate, until_dominant)),
        revert_to=certificate.committed_mix if leader == "revert" else None,
        until_dominant=until_dominant,
    )


def bound_on_path(match: Match, run: Run, sse: Sse) -> Fraction | None:
    """T·V + Σλ·R, exactly, with the multipliers that prove V. The coverage form has none."""
    if isinstance(match.instance, CoverageInstance):
        return None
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
    plain = "probability" if certificate.instance.is_noisy else "certain"
    if played.style == "trap" and not played.until_dominant and not played.caution:
        if lock_in and quantities:
            escape = quantities.tau + lock_in.rounds + 1
            yield "escape_round", "exactly" if lock_in.switch else "at least", escape, plain
        if certificate.whole_horizon and played.name == "revert":
            yield "total", "at least", certificate.whole_horizon.total_at_least, plain
    if bounds:
        basis = vars(bounds.basis) if bounds.basis else {}
        if played.name == "steer" and not played.ignores_noise:
            yield "total", "at least", bounds.floor, basis.get("floor", plain)
        if played.name == "proved":
            yield "total", "at least", best_floor(certificate), basis.get("floor", plain)
        if not played.factory:  # whose totals are rounded
            yield "total", "at most", bounds.ceiling, basis.get("ceiling", plain)
            least = bounds.follower_at_least
            yield "follower_total", "at least", least, basis.get("follower_at_least", plain)


def promises(
    certificate: Certificate, played: plan.Plan, runs: Sequence[Run]
) -> tuple[Promise, ...]:
    """What the certificate says of this plan against its follower, beside what happened.

    A certain claim has no chance of failure, so a broken one is a fault of ours.
    """
    never, found = certificate.instance.rounds + 1, []
    for figure, relation, value, basis in _claims(certificate, played):
        seen = (getattr(run, figure) for run in runs)
        kept = sum(_RELATIONS[relation](never if s is None else s, value) for s in seen)
        if kept < len(runs) and basis == "certain":
            raise RuntimeError(f"a run contradicts our certificate: {figure} {relation} {value}")
        is_never = figure == "escape_round" and value == never
        found.append(Promise(figure, relation, None if is_never else value, kept, basis))
    return tuple(found)
