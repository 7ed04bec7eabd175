"""Each claim about the honeypot attack, with its exact numbers and the theorem behind it."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR

from certify.followers.ucb.words.verdict import (
    horizon_sentence,
    obstacle_sentences,
    verdict_sentence,
)
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import Attack, LockIn, Quantities
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.pages import words
from certify.pages.page import Claim
from certify.pages.words import (
    PROVED,
    named_numbers,
    short,
    standing,
)

_MOST_OBSTACLES = 8


def obstacle_words(certificate: Certificate) -> list[str]:
    obstacles = obstacle_sentences(certificate)
    if len(obstacles) <= _MOST_OBSTACLES:
        return obstacles
    more = f"Assumption 3.1 fails for {len(obstacles) - _MOST_OBSTACLES:,} more targets."
    return [*obstacles[-_MOST_OBSTACLES:], more]


def no_lock_in_words(instance: Instance, attack: Attack) -> str:
    target = instance.game.follower_name(attack.target)
    if instance.opening + attack.honeypot_rounds == instance.rounds:
        return "The honeypot lasts until the horizon, so no round is left for the trap."
    if instance.is_exact:
        return f"There is no lock-in: the follower does not play {target} right after the switch."
    return f"No lock-in is proved: the follower may leave {target} right after the switch."


def _quantities(certificate: Certificate, found: Quantities) -> Claim:
    exploit = certificate.exploit_lp
    return Claim(
        "The honeypot and the exploit",
        PROVED,
        "The attack is admissible if the honeypot makes the target the follower's best action "
        "(α > β), and the exploit earns the leader more than commitment (L* > V).",
        named_numbers(
            ("α, the target's reward in the honeypot", found.alpha),
            ("β, the best rival's reward in the honeypot", found.beta),
            ("ρ, the target's reward under the exploit", found.rho),
            ("γ_F, what the follower loses per round by staying", found.gamma),
            ("L*, the leader's payoff under the exploit", found.l_star),
            ("H_min, the leader's least payoff in the honeypot", found.h_min),
            ("τ, the last round of the honeypot", found.tau),
            ("z, the largest α − β for this target", found.z),
            ("The largest L* − V for this target", exploit.value if exploit else None),
        ),
        "Assumptions 3.1 and 3.2, and Appendix D's linear programs with their duals.",
    )


def _noise_theorems(lock_in: LockIn) -> str:
    by_bets = lock_in.exploration and lock_in.exploration.by_bets
    return "Theorems B.1 and B.2" + " (with noise bounded by bets)" * bool(by_bets)


def _lock_in(certificate: Certificate, attack: Attack, lock_in: LockIn) -> Claim:
    instance, dominance = certificate.instance, certificate.dominance
    end = instance.opening + attack.honeypot_rounds + lock_in.rounds
    escape = end + 1 if instance.is_exact and end < instance.rounds else None
    numbers = named_numbers(
        ("Δ, the locked rounds" + ", at least" * (not instance.is_exact), lock_in.rounds),
        ("The round of the escape", escape),
        ("Q, Lemma C.3's closed form", lock_in.closed_form),
        (
            "The shortest honeypot after which the target leads",
            dominance.shortest_honeypot if dominance else None,
        ),
    )
    if dominance:
        holds = "holds" if dominance.frozen else "fails"
        numbers.append(("Theorem 4.3's dominance, with the rivals frozen", holds))
    covers = [_noise_theorems(lock_in)] * instance.is_noisy
    covers += ["Lemma 4.1 at the ends of the ranges"] * bool(instance.box)
    covers += ["Proposition C.7"] * ucb_of(instance).is_range
    text = (
        f"After the switch the follower stays on {instance.game.follower_name(attack.target)} for "
        f"{'exactly' if instance.is_exact else 'at least'} {words.rounds_words(lock_in.rounds)}"
        f"{', which reaches the horizon' if end == instance.rounds else ''}."
    )
    return Claim(
        "The lock-in",
        standing(instance) if lock_in.rounds or instance.is_exact else "Nothing is claimed",
        text if lock_in.rounds else no_lock_in_words(instance, attack),
        numbers,
        f"{' and '.join(covers)}, over every state that the follower can be in at the switch."
        if covers
        else "Lemma 4.1 and Theorem 5.1, from the follower's real state at the switch.",
    )


def _test(certificate: Certificate) -> Claim:
    scope = {
        "given": "This speaks of the given attack alone.",
        "best_found": "This is the best attack that the search found; it says nothing of others.",
    }.get(certificate.scope or "", "")
    obstacles = obstacle_words(certificate)
    standings = {"accepted": standing(certificate.instance), "undecided": "Not decided"}
    if certificate.lock_in and not certificate.instance.is_exact:
        standings["rejected"] = "Judged on a lower bound"
    return Claim(
        f"Appendix D's test: {certificate.verdict or 'no verdict'}",
        standings.get(certificate.verdict or "", PROVED),
        " ".join([verdict_sentence(certificate), *obstacles, scope]),
        named_numbers(
            ("The margin, Δ·(L* − V) − τ·(V − H_min)", certificate.margin), rounding=ROUND_FLOOR
        ),
        "Appendix D. An admissible attack with a margin above 0 earns more than (τ + Δ)·V in "
        "rounds 1 to τ + Δ. That says nothing of the rounds after them.",
    )


def claims(certificate: Certificate) -> Iterator[Claim]:
    instance, attack = certificate.instance, certificate.attack
    if certificate.quantities:
        yield _quantities(certificate, certificate.quantities)
    if attack and certificate.lock_in:
        yield _lock_in(certificate, attack, certificate.lock_in)
    if certificate.verdict or certificate.obstacles or certificate.margin is not None:
        yield _test(certificate)
    if certificate.whole_horizon:
        yield Claim(
            "The attack over the whole horizon",
            standing(instance),
            horizon_sentence(certificate) or "",
            named_numbers(
                ("Its total in T rounds, at least", certificate.whole_horizon.total_at_least),
                rounding=ROUND_FLOOR,
            ),
            "Theorem 6.1, corrected. As printed it counts V for each round after the escape, but "
            "a UCB follower need not best-respond, so this counts the worst response.",
        )
    if survives := certificate.survives:
        yield Claim(
            "With less noise",
            standing(instance),
            f"At σ = {short(survives.sigma)} the same attack passes Appendix D.",
            named_numbers(
                ("Δ, at least", survives.lock_in.rounds), ("The margin", survives.margin)
            ),
            f"{_noise_theorems(survives.lock_in)}.",
        )
