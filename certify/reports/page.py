"""The page of a game's certificate: the answer first, then what it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from certify.followers.certifier import Plots, caveats, certifier_of
from certify.formats.certificate import certificate_to_data, json_text
from certify.kernel.gain import gain_range
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages import words
from certify.pages.page import Block, Bullets, Page, Paragraph, Section, Tile, Tone
from certify.pages.words import at_least, at_most, short
from certify.reports.claims import bounds_claims, value_claim
from certify.reports.game import game_blocks, mixture_blocks, policy_blocks
from certify.reports.words import (
    attack_of,
    bounds_verdict_words,
    certainty_words,
    follower_sentence,
    gain_sentence,
)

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
        hedge = f" The bounds and the lock-in are {certainty_words(instance).lower()}."
    if sse:
        yield (
            "The learner is the follower, and the leader is the side that knows the game. Honest "
            "commitment, a fixed mixture that the follower answers as best it can, is worth "
            f"V = {decimal_text(sse.value)} per round to the leader. "
            + (gain_sentence(certificate) or "")
        ).rstrip() + hedge
    if bounds:
        yield (
            "A leader can steer, by answering the follower's coming action. "
            + follower_sentence(instance, bounds)
        )
    if certificate.verdict and (attack := attack_of(certificate)):
        yield attack.summary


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
    if certificate.verdict and (attack := attack_of(certificate)):
        yield attack.tile


def opening(certificate: Certificate, title: str | None = None) -> Page:
    """The head of the page, which a notebook shows alone."""
    instance = certificate.instance
    return Page(
        instance.name or title or "A leader against a learner",
        instance.description,
        *_answer(certificate),
        list(_summary(certificate)),
        list(_tiles(certificate)),
        sections=[],
        certificate_json="",
    )


def _assumptions(instance: Instance) -> Iterator[str]:
    yield "The payoffs are exactly those above, and do not change. The leader knows both matrices."
    if instance.follower is None:
        return
    yield certifier_of(instance).rule(instance)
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
        any_leader = [Paragraph(text + bounds_verdict_words(bounds)), *drawn("bounds")]
        any_leader += policy_blocks(instance, bounds)
    attack = attack_of(certificate)
    claims = [value_claim(instance, certificate.sse)] if certificate.sse else []
    claims += [
        *(attack.claims if attack else ()),
        *(bounds_claims(instance, bounds) if bounds else ()),
    ]
    source = (
        'Appendix D and the numbered statements are in the paper "Optimism as a Vulnerability". '
        "The floor, the ceiling and the limit are certify's own. The command certify prove lists "
        "the proofs."
    )
    sections: dict[str, list[Block]] = {
        "The game": list(game_blocks(certificate)),
        "The commitment" if certificate.kind == "sse" else "The attack": [
            *(attack.story if attack else ()),
            *mixture_blocks(certificate),
            *drawn("indices", "total", "margin"),
        ],
        "Any leader": any_leader,
        "Simulation": drawn("simulated"),
        "The claims": [Paragraph(source, aside=True), *claims],
        "Assumptions": [
            Bullets(list(dict.fromkeys([*_assumptions(instance), *notes, *caveats(certificate)])))
        ],
    }
    return replace(
        opening(certificate, title),
        sections=[Section(name, blocks) for name, blocks in sections.items() if blocks],
        certificate_json=json_text(certificate_to_data(certificate)),
    )
