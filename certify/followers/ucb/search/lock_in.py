"""The exact lock-in of one attack, with Lemma C.3's closed form and Theorem 4.3's dominance."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.landscape import plays_at_switch
from certify.followers.ucb.search.sure_lock_in import find_sure_lock_in
from certify.followers.ucb.search.walk import Walk, too_many_stretches
from certify.games.rounding import last_true
from certify.kernel.ucb.admissible import switch_after
from certify.kernel.ucb.dominance import dominates_frozen_rivals
from certify.kernel.ucb.lock_in import closed_form_holds
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.kernel.ucb.state import UcbState, most_stretches
from certify.kernel.ucb.values import Attack, Dominance, LockIn, Switch
from certify.model.errors import Undecided
from certify.model.instance import Instance


def find_lock_in(floats: FloatInstance, attack: Attack) -> LockIn:
    instance, target = floats.instance, attack.target
    if not instance.is_exact:
        return find_sure_lock_in(instance, attack)
    game, tau = instance.game, switch_after(instance, attack)
    bait, trap = game.follower.against(attack.honeypot), game.follower.against(attack.exploit)
    if not instance.history:  # then each play of a rival is a stretch, so give up at once
        plays = plays_at_switch(
            floats, target, floats.follower.points(bait), np.array([float(tau)])
        )
        if np.sort(plays[0])[:-1].sum() - game.n > most_stretches(game.n):
            raise too_many_stretches(game.n)

    walk = Walk(floats, UcbState.after_opening(instance, bait))
    path = walk.play(bait, attack.honeypot_rounds, lambda _: True)
    switch = walk.state
    locked = walk.play(trap, instance.rounds - tau, lambda action: action == target)
    rounds = sum(run.rounds for run in locked)
    stretches = tuple(run.rounds for run in locked)
    return LockIn(rounds, stretches, switch=Switch(switch.counts, switch.means, path))


def with_closed_form(instance: Instance, attack: Attack, lock_in: LockIn) -> LockIn:
    if lock_in.switch is None:
        return lock_in
    clock = switch_after(instance, attack) + 1 + clock_offset(instance)
    state = UcbState(
        ucb_of(instance).c_squared[0], clock, lock_in.switch.counts, lock_in.switch.means
    )
    alpha, rho = (
        instance.game.follower.expected(mix, attack.target)
        for mix in (attack.honeypot, attack.exploit)
    )
    holds = partial(closed_form_holds, state, attack.target, alpha, rho)
    return replace(lock_in, closed_form=last_true(holds, 0, lock_in.rounds))


def find_dominance(floats: FloatInstance, attack: Attack) -> Dominance:
    instance = floats.instance
    frozen = dominates_frozen_rivals(instance, attack)
    bait = instance.game.follower.against(attack.honeypot)
    walk = Walk(floats, UcbState.after_opening(instance, bait))
    with suppress(Undecided):
        path = walk.play(bait, instance.rounds - instance.opening, lambda a: a != attack.target)
        if walk.choice() == attack.target:
            return Dominance(frozen, sum(run.rounds for run in path), path)
    return Dominance(frozen)
