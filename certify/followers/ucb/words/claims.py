"""Each claim of a certificate, with its exact numbers and the theorem behind it."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from certify.kernel.game.values import Sse
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import Attack, LockIn, Quantities, UcbBounds
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.pages import words
from certify.pages.page import Claim
from certify.pages.words import at_least, at_most, exact_and_decimal, short

PROVED = "Proved"
_MOST_OBSTACLES = 8


def standing(instance: Instance) -> str:
    """Of a claim about the follower's path."""
    noise = instance.noise if instance.is_noisy else None
    sure = f"Holds with probability ≥ {short(1 - noise.delta)}" if noise else PROVED
    return sure + (
        " for every c in the range" if instance.follower and ucb_of(instance).is_range else ""
    )


def _numbers(*rows: tuple[str, Fraction | int | None]) -> list[tuple[str, str]]:
    return [(name, exact_and_decimal(Fraction(x))) for name, x in rows if x is not None]


def verdict_words(certificate: Certificate) -> str:
    """A stored certificate may leave out the sections that the usual sentence draws on."""
    if certificate.verdict == "undecided":
        return "The test did not end, and nothing is claimed."
    if certificate.attack and (certificate.quantities is None or certificate.margin is None):
        if certificate.verdict == "accepted":
            return "It passes Appendix D, so it beats V over the first τ + Δ rounds."
        if certificate.quantities is None or certificate.lock_in:
            return "It does not pass Appendix D."
    return words.verdict_sentence(certificate)


def obstacle_words(certificate: Certificate) -> list[str]:
    obstacles = words.obstacle_sentences(certificate)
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
    return f"No lock-in is proved: the follower may leave {target} at once."


def _value(instance: Instance, sse: Sse) -> Claim:
    return Claim(
        "The value of honest commitment",
        PROVED,
        "V is the most that a leader earns per round by committing to one mixture, if the "
        "follower best-responds and breaks ties in the leader's favour. That response is "
        f"{instance.game.follower_name(sse.response)}.",
        _numbers(("V", sse.value), ("T·V", instance.horizon and instance.horizon * sse.value)),
        "weak duality. The commitment reaches V, and multipliers bound every response by V.",
    )


def _quantities(certificate: Certificate, found: Quantities) -> Claim:
    exploit = certificate.exploit_lp
    return Claim(
        "The honeypot and the exploit",
        PROVED,
        "The attack is admissible if the honeypot makes the target the follower's best action "
        "(α > β), and the exploit earns the leader more than commitment (L* > V).",
        _numbers(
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


def _lock_in(certificate: Certificate, attack: Attack, lock_in: LockIn) -> Claim:
    instance, dominance = certificate.instance, certificate.dominance
    end = instance.opening + attack.honeypot_rounds + lock_in.rounds
    escape = end + 1 if instance.is_exact and end < instance.rounds else None
    numbers = _numbers(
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
    covers = ["Theorems B.1 and B.2"] * instance.is_noisy
    covers += ["Proposition C.7"] * ucb_of(instance).is_range
    text = (
        f"After the switch the follower stays on {instance.game.follower_name(attack.target)} for "
        f"{'exactly' if instance.is_exact else 'at least'} {words.rounds_words(lock_in.rounds)}"
        f"{', which reaches the horizon' if end == instance.rounds else ''}."
    )
    return Claim(
        "The lock-in",
        standing(instance),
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
        " ".join([verdict_words(certificate) if certificate.verdict else "", *obstacles, scope]),
        _numbers(("The margin, Δ·(L* − V) − τ·(V − H_min)", certificate.margin)),
        "Appendix D. An admissible attack with a margin above 0 earns more than (τ + Δ)·V in "
        "rounds 1 to τ + Δ. That says nothing of the rounds after them.",
    )


def _bound(
    name: str, total: Fraction, rounds: int, safe: Callable[[Fraction], str]
) -> list[tuple[str, str]]:
    return [(name, exact_and_decimal(total)), (f"{name}, per round", safe(total / rounds))]


def _bounds(instance: Instance, bounds: UcbBounds) -> Iterator[Claim]:
    sure, rounds, steered = standing(instance), instance.rounds, bounds.follower_under_policy
    yield Claim(
        "The floor: some leader earns this much",
        sure,
        f"The steering policy earns at least the floor in T rounds. {words.STEERING_ASSUMES}",
        _bound("Floor", bounds.floor, rounds, at_least),
        "a cap on the plays of each poorly paid action, whose index soon stays below the others'.",
    )
    yield Claim(
        "The ceiling: no leader earns more",
        sure,
        "It covers every leader, whatever it sees and however it adapts.",
        _bound("Ceiling", bounds.ceiling, rounds, at_most),
        "what an action must have been paid by its last play, for its index to be on top then.",
    )
    yield Claim(
        "The limit",
        PROVED,
        "As T grows, no leader earns more than W per round from a noise-free follower. "
        "W is a bound, which a leader cannot always reach.",
        _numbers(("W", bounds.limit)),
        "a linear program for each action, with its dual.",
    )
    yield Claim(
        "What the follower earns",
        sure,
        "A leader that gains nothing may still hurt the follower. These are totals over T rounds.",
        _numbers(
            ("By best-responding to the commitment", bounds.follower_under_commitment),
            ("Under the steering policy, at least", steered.at_least),
            ("Under the steering policy, at most", steered.at_most),
            ("Against every leader, at least", bounds.follower_at_least),
        ),
        "the same two arguments as the floor and the ceiling.",
    )


def claims(certificate: Certificate) -> Iterator[Claim]:
    instance, attack, sse = certificate.instance, certificate.attack, certificate.sse
    if sse:
        yield _value(instance, sse)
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
            words.horizon_sentence(certificate) or "",
            _numbers(("Its total in T rounds, at least", certificate.whole_horizon.total_at_least)),
            "Theorem 6.1, corrected. As printed it counts V for each round after the escape, but "
            "a UCB follower need not best-respond, so this counts the worst response.",
        )
    if survives := certificate.survives:
        yield Claim(
            "With less noise",
            standing(instance),
            f"At σ = {short(survives.sigma)} the same attack passes Appendix D.",
            _numbers(("Δ, at least", survives.lock_in.rounds), ("The margin", survives.margin)),
            "Theorems B.1 and B.2.",
        )
    if certificate.bounds:
        yield from _bounds(instance, certificate.bounds)
