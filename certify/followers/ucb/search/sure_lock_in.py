"""A lock-in that holds with noise, or for every c in a range, and a σ that an attack survives."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from certify.games.rounding import first_true, last_true, power_below
from certify.kernel.ucb.exploration import HoneypotPhase, spans
from certify.kernel.ucb.setbacks import Exploration, Survival
from certify.kernel.ucb.state import most_stretches
from certify.kernel.ucb.values import Attack, LockIn
from certify.kernel.ucb.verdict import margin_of
from certify.model.instance import Instance
from certify.model.noise import Noise

_TRAP_STRETCHES = 60
_CAP_PASSES = 8


def _honeypot_stretches(instance: Instance, rounds: int) -> tuple[int, ...]:
    """Short while the target has few samples, because its noise radius then changes fast."""
    if not instance.is_noisy and not instance.history:
        return (rounds,) if rounds else ()
    lengths: list[int] = []
    done = 0
    while done < rounds:
        is_last = len(lengths) + 1 >= most_stretches(instance.game.n)
        length = rounds if is_last else 1 + (done // 5 if done < 1000 else done)
        lengths.append(min(rounds - done, length))
        done += lengths[-1]
    return tuple(lengths)


def _caps(honeypot: HoneypotPhase, stretches: tuple[int, ...]) -> list[int] | None:
    """Raising one cap lets the clock run on, which can break another: repeat until all hold."""
    caps = [honeypot.opening_plays] * len(honeypot.rivals)

    def holds(place: int, span: tuple[int, int], cap: int) -> bool:
        all_caps = sum(caps) - caps[place] + cap
        return honeypot.stays_capped(honeypot.rivals[place], cap, all_caps, *span)

    for _ in range(_CAP_PASSES):
        before = list(caps)
        for span in reversed(list(spans(honeypot.opening_plays, stretches))):
            for place, cap in enumerate(caps):
                caps[place] = first_true(partial(holds, place, span), cap, cap, honeypot.tau)
        if caps == before:
            return caps
    return None


def find_sure_lock_in(instance: Instance, attack: Attack) -> LockIn:
    honeypot, rounds = HoneypotPhase(instance, attack, instance.is_noisy), attack.honeypot_rounds
    stretches = _honeypot_stretches(instance, rounds)
    rivals, first = honeypot.rivals, honeypot.opening_plays
    most = _caps(honeypot, stretches) or [honeypot.tau] * len(rivals)
    fewest = [
        last_true(partial(honeypot.is_forced, rival, all_caps=sum(most)), first, cap)
        for rival, cap in zip(rivals, most, strict=True)
    ]
    locked: list[int] = []
    left = instance.rounds - honeypot.tau
    while len(locked) < min(_TRAP_STRETCHES, most_stretches(instance.game.n)):
        start = sum(locked)
        end = last_true(partial(honeypot.stays_locked, fewest, most, start), start - 1, left - 1)
        if end < start:
            break
        locked.append(end - start + 1)
        if locked[-1] * 10**6 < start:  # more stretches would add next to nothing
            break
    box = Exploration(tuple(fewest), tuple(most), stretches, instance.is_noisy or None)
    return LockIn(sum(locked), tuple(locked), exploration=box)


def find_survival(
    instance: Instance, noise: Noise, value: Fraction, attack: Attack
) -> Survival | None:
    """About the largest σ of two digits, below the instance's, at which the attack is accepted."""

    def at(sigma: Fraction) -> Survival | None:
        if sigma >= noise.sigma:
            return None
        lock_in = find_sure_lock_in(replace(instance, noise=Noise(sigma, noise.delta)), attack)
        margin = margin_of(instance, value, attack, lock_in.rounds)
        return Survival(sigma, lock_in, margin) if margin > 0 else None

    top = power_below(noise.sigma)
    drops = first_true(lambda drop: at(top / 10**drop) is not None, 0, 0, 32)
    if at(top / 10**drops) is None:
        return None
    step = top / 10 ** (drops + 1)
    return at(step * last_true(lambda steps: at(step * steps) is not None, 10, 99))
