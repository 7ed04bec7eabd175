"""The page of a game's certificate: the answer first, then what it rests on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from certify.followers.ucb.words.caveats import caveats
from certify.followers.ucb.words.claims import (
    claims,
    no_lock_in_words,
    obstacle_words,
    verdict_words,
)
from certify.formats.certificate import certificate_to_data, json_text
from certify.kernel.gain import gain_range
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages import words
from certify.pages.page import Block, Bullets, Page, Paragraph, Plot, Section, Tile, Tone
from certify.pages.words import at_least, at_most, short
from certify.reports.game import game_blocks, mixture_blocks, policy_blocks

# By name, a plot or the reason why there is none.
Plots = Mapping[str, Plot | Paragraph]


_EXPLOITABLE = (
    "This learner can be exploited: a leader can earn more from it than honest commitment is worth."
)
_NO_GAIN = (
    "No leader earns more from this learner than honest commitment is worth, over this horizon. "
    "A leader may still hurt it."
)
_OPEN = (
    "It is open whether a leader can earn more from this learner than honest commitment is worth. "
    "That does not make it safe."
)


def _answer(certificate: Certificate) -> tuple[str, Tone]:
    sse, bounds, whole = certificate.sse, certificate.bounds, certificate.whole_horizon
    if sse and certificate.kind == "sse":
        value = words.exact_and_decimal(sse.value)
        return f"By committing to one mixture, the leader earns {value} per round.", "neutral"
    if (bounds and bounds.verdict == "exploitable") or (whole and whole.beats_sse):
        return _EXPLOITABLE, "alarm"
    return (_NO_GAIN, "neutral") if bounds and bounds.verdict == "no_gain" else (_OPEN, "caution")


def _attack_summary(certificate: Certificate) -> Iterator[str]:
    instance, attack, lock_in = certificate.instance, certificate.attack, certificate.lock_in
    yield f"The honeypot attack, which first baits and then traps, is {certificate.verdict}."
    if certificate.verdict == "accepted" and attack and lock_in:
        end = instance.opening + attack.honeypot_rounds + lock_in.rounds
        yield f"It beats V on average over the first {words.rounds_words(end)}."
    elif certificate.scope == "none_admissible":
        yield "No such attack meets the test's assumptions."
    else:
        yield verdict_words(certificate)
    if (whole := certificate.whole_horizon) and certificate.sse:
        beats = "beats" if whole.beats_sse else "is not shown to beat"
        yield (
            f"Over the whole horizon, which is a separate question, it {beats} honest commitment: "
            f"it is sure of {at_least(whole.total_at_least)}, against "
            f"{decimal_text(instance.rounds * certificate.sse.value)}."
        )
    if certificate.verdict == "rejected":
        yield "A rejected attack does not make the follower safe."


def _summary(certificate: Certificate) -> Iterator[str]:
    instance, sse, bounds = certificate.instance, certificate.sse, certificate.bounds
    if sse and certificate.kind == "sse":
        yield (
            f"The commitment is: {words.mixture_words(instance, sse.mix)}. The best response is "
            f"{instance.game.follower_name(sse.response)}. This says nothing of a follower "
            "that learns."
        )
        return
    hedge = ""
    if instance.follower and (bounds or certificate.lock_in) and not instance.is_exact:
        hedge = f" The bounds and the lock-in are {words.certainty_words(instance).lower()}."
    if sse:
        yield (
            "The learner is the follower, and the leader is the side that knows the game. Honest "
            "commitment, a fixed mixture that the follower answers as best it can, is worth "
            f"V = {decimal_text(sse.value)} per round to the leader. "
            + (words.gain_sentence(certificate) or "")
        ).rstrip() + hedge
    if bounds:
        yield (
            "A leader can steer, by answering the follower's coming action. "
            + words.follower_sentence(instance, bounds)
        )
    if certificate.verdict:
        yield " ".join(_attack_summary(certificate))


def _tiles(certificate: Certificate) -> Iterator[Tile]:
    instance, bounds = certificate.instance, certificate.bounds
    if sse := certificate.sse:
        yield Tile("Honest commitment", decimal_text(sse.value), "V, per round")
    if gains := gain_range(certificate):
        span = f"{at_least(gains[0], 4)} to {at_most(gains[1], 4)}"
        yield Tile("The best leader's gain", span, "per round, over V")
    if bounds:
        worst = at_least(bounds.follower_at_least / instance.rounds, 4)
        yield Tile("The follower is sure of", worst, "per round")
    if certificate.verdict:
        margin = certificate.margin
        detail = "Appendix D's test" if margin is None else f"margin {decimal_text(margin)}"
        yield Tile("The honeypot attack", certificate.verdict, detail)


def opening(certificate: Certificate, title: str | None = None) -> Page:
    """The head of the page, which a notebook shows alone."""
    instance = certificate.instance
    return Page(
        instance.name or title or "A leader against a UCB follower",
        instance.description,
        *_answer(certificate),
        list(_summary(certificate)),
        list(_tiles(certificate)),
        sections=[],
        certificate_json="",
    )


def _attack_story(certificate: Certificate) -> Iterator[Block]:
    instance, attack = certificate.instance, certificate.attack
    if attack is None:
        if certificate.verdict:
            yield Paragraph(f"{verdict_words(certificate)} Other ways to deceive may remain.")
        if obstacles := obstacle_words(certificate):
            yield Bullets(obstacles)
        return
    game, tau = instance.game, instance.opening + attack.honeypot_rounds
    target = game.follower_name(attack.target)

    def pays(name: str) -> str:
        mix = getattr(attack, name)
        leader, follower = (m.expected(mix, attack.target) for m in (game.leader, game.follower))
        brief = sum(map(bool, mix)) == 1 and not instance.security
        played = words.mixture_words(instance, mix) if brief else "the mixture in the table below"
        return (
            f"the leader plays the {name}: {played}. On {target}, that "
            f"pays the follower {short(follower)} and the leader {short(leader)}."
        )

    yield Paragraph(
        "The leader first rewards one action, the target, until the follower thinks well of it. "
        "Then it profits from that action for as long as the follower's average hides the change."
    )
    steps = [f"In rounds 1 to {tau:,} {pays('honeypot')}"] if tau else []
    steps.append(f"From round {tau + 1:,} {pays('exploit')}")
    if (lock_in := certificate.lock_in) and not lock_in.rounds:
        steps.append(no_lock_in_words(instance, attack))
    elif lock_in:
        end, later = tau + lock_in.rounds, "" if instance.is_exact else " or later"
        steps.append(
            f"The follower stays on {target} until the horizon."
            if end == instance.rounds
            else f"The follower escapes in round {end + 1:,}{later}, after "
            f"{'at least ' * bool(later)}{words.rounds_words(lock_in.rounds, 'locked ')}."
        )
    yield Bullets(steps)


def _assumptions(instance: Instance) -> Iterator[str]:
    yield "The payoffs are exactly those above, and do not change. The leader knows both matrices."
    if instance.follower is None:
        return
    clock = "ln t" if ucb_of(instance).clock == "round" else "ln(t − 1)"
    start = "starts from its past" if instance.history else "first plays each action once, in order"
    yield (
        f"The follower {start}. From then on it plays the largest mean + c·√({clock} / N), where N "
        "counts its plays of that action. Ties go to the lowest action. Nothing here speaks of "
        "any other learner."
    )
    if instance.noise and instance.is_noisy:
        noise = instance.noise
        kind = (
            "is 0 or 1"
            if noise.bernoulli
            else f"has σ-sub-Gaussian noise, σ = {short(noise.sigma)}"
        )
        yield (
            f"Each reward {kind}, with the payoff as its mean. A claim that is marked with a "
            f"probability can fail, with a chance of at most δ = {short(noise.delta)}."
        )
    else:
        yield "The follower's reward is exactly its expected payoff under the leader's mixture."


def game_page(
    certificate: Certificate, notes: Sequence[str], title: str | None, plots: Plots
) -> Page:
    instance, bounds = certificate.instance, certificate.bounds

    def drawn(*names: str) -> list[Block]:
        return [plots[name] for name in names if name in plots]

    any_leader: list[Block] = []
    if bounds:
        text = (
            "The honeypot is one attack among many. A leader can also steer: it works out the "
            "follower's coming action, and answers it. The floor is what such a leader is sure to "
            "earn in the T rounds, and the ceiling what no leader exceeds. Here "
        )
        any_leader = [Paragraph(text + words.bounds_verdict_words(bounds)), *drawn("bounds")]
        any_leader += policy_blocks(instance, bounds)
    left_out = caveats(certificate) if instance.follower else ()
    source = (
        'Appendix D and the numbered statements are in the paper "Optimism as a Vulnerability". '
        "The floor, the ceiling and the limit are certify's own. The command certify prove lists "
        "the proofs."
    )
    sections: dict[str, list[Block]] = {
        "The game": list(game_blocks(certificate)),
        "The commitment" if certificate.kind == "sse" else "The attack": [
            *_attack_story(certificate),
            *mixture_blocks(certificate),
            *drawn("indices", "total", "margin"),
        ],
        "Any leader": any_leader,
        "Simulation": drawn("simulated"),
        "The claims": [Paragraph(source, aside=True), *claims(certificate)],
        "Assumptions": [Bullets(list(dict.fromkeys([*_assumptions(instance), *notes, *left_out])))],
    }
    return replace(
        opening(certificate, title),
        sections=[Section(name, blocks) for name, blocks in sections.items() if blocks],
        certificate_json=json_text(certificate_to_data(certificate)),
    )
