"""Claim `lock_in`: how long the follower stays on the target after the honeypot ends.

That is Theorem 5.1's Δ, and Lemma C.3's Q is a closed form below it. Both start from the real
state at the switch, which the witness's path leads to.
"""

from fractions import Fraction

from certify.formulas.ucb import index_excess
from certify.kernel.interval import is_positive
from certify.kernel.require import conditions, needed, require, require_equal
from certify.kernel.ucb.admissible import switch_after
from certify.kernel.ucb.state import UcbState, require_stretches
from certify.kernel.ucb.values import Attack, LockIn, Streak
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def closed_form_holds(
    switch: UcbState, target: int, alpha: Fraction, rho: Fraction, rounds: int
) -> bool:
    """Whether some threshold Γ̄ between the trap's reward ρ and the bait's α meets Lemma C.3.

    After Q = `rounds` of the trap, Γ̄ must be above each rival's index and below the target's mean.
    """
    state = switch.after(target, rounds, rho)
    top = min(alpha, state.means[target])

    def is_below_top(rival: int) -> bool:
        mean, clock, count = state.standing(rival)
        return is_positive(
            lambda real: -index_excess(mean, top, state.c_squared, clock, count, real)
        )

    return rho < top and all(is_below_top(k) for k in range(len(state.counts)) if k != target)


def _check_exact(instance: Instance, attack: Attack, lock_in: LockIn) -> None:
    game, target = instance.game, attack.target
    switch = needed(lock_in.switch, "lock_in.switch")
    require(lock_in.exploration is None, "lock_in.exploration", "needs noise or a range of c")
    bait, trap = game.follower.against(attack.honeypot), game.follower.against(attack.exploit)

    lengths = [streak.rounds for streak in switch.path]
    require_stretches(lengths, attack.honeypot_rounds, game.n, "lock_in.switch.path")
    state = UcbState.after_opening(instance, bait).along(switch.path, bait, "lock_in.switch.path")
    require_equal(switch.counts, state.counts, "lock_in.switch.counts")
    require_equal(switch.means, state.means, "lock_in.switch.means")

    left = instance.rounds - switch_after(instance, attack)
    end = state.along(
        [Streak(target, rounds) for rounds in lock_in.stretches], trap, "lock_in.rounds"
    )
    require(lock_in.rounds == left or end.choice() != target, "lock_in.rounds", "it lasts longer")

    def qualifies(rounds: int) -> bool:
        return rounds <= left and closed_form_holds(
            state, target, bait[target], trap[target], rounds
        )

    if (stated := lock_in.closed_form) is not None:
        is_largest = (stated == 0 or qualifies(stated)) and not qualifies(stated + 1)
        require(stated >= 0 and is_largest, "lock_in.closed_form", "is not Lemma C.3's largest Q")


def check_locked_rounds(instance: Instance, attack: Attack, lock_in: LockIn) -> None:
    left = instance.rounds - switch_after(instance, attack)
    require(lock_in.rounds <= left, "lock_in.rounds", "runs past the horizon")
    require_stretches(lock_in.stretches, lock_in.rounds, instance.game.n, "lock_in.rounds")
    if instance.is_exact:
        _check_exact(instance, attack, lock_in)
    else:
        from certify.kernel.ucb.exploration import check_sure_lock_in

        is_plain = lock_in.switch is None and lock_in.closed_form is None
        require(is_plain, "lock_in", "noise or a range of c leaves no exact state at the switch")
        check_sure_lock_in(instance, attack, lock_in)


def check_lock_in(certificate: Certificate) -> str:
    instance, lock_in = certificate.instance, needed(certificate.lock_in, "lock_in")
    check_locked_rounds(instance, needed(certificate.attack, "attack"), lock_in)
    closed = "" if lock_in.closed_form is None else f"; Lemma C.3 gives {lock_in.closed_form:,}"
    return (
        f"the follower plays the target for {'exactly' if instance.is_exact else 'at least'} "
        f"{lock_in.rounds:,} rounds after the switch{conditions(instance)}{closed}"
    )
