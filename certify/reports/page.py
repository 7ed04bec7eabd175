"""The page of a game's certificate: the owner's answers first, and the theory for who wants it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from certify.followers.certifier import (
    AboutAttack,
    AboutBounds,
    AboutCommitment,
    Plots,
    attack_of,
    caveats,
    certifier_of,
)
from certify.formats.certificate import certificate_to_data, json_text
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import short
from certify.pages.commands import sentence_blocks
from certify.pages.page import Block, Page, Paragraph, Section
from certify.reports.answers import TONES, Answers
from certify.reports.claims import bounds_claims
from certify.reports.commitment import commitment_claims, value_sentences
from certify.reports.game import game_blocks, mixture_blocks, policy_blocks

_SOURCE = (
    'Numbered statements and appendices are those of the paper "Optimism as a Vulnerability". The '
    "other claims are certify's own. T is the number of rounds."
)


def opening(
    certificate: Certificate,
    notes: Sequence[str],
    source: str,
    title: str | None = None,
    change: Sequence[Block] = (),
) -> Page:
    """The head of the page, which a notebook shows alone. `change` says what to change."""
    instance = certificate.instance
    name = instance.name or title or "A leader against a learner"
    if certificate.kind == "sse":
        headline, *summary = value_sentences(certificate)
        return Page(name, instance.description, headline, "neutral", summary, [], [], "")
    answers = Answers(certificate, notes, source)
    head = answers.headline(), TONES[answers.verdict]
    return Page(name, instance.description, *head, [], [], [], "", answers.sections(change))


def _assumptions(instance: Instance) -> Iterator[str]:
    known = "lie in the ranges above" if instance.box else "are exactly those above"
    yield f"The payoffs {known}, and do not change. The leader knows them."
    if instance.follower is None:
        return
    yield certifier_of(instance).rule(instance)
    if (noise := instance.noise) and instance.is_noisy:
        kind = f"has σ-sub-Gaussian noise, σ = {short(noise.sigma)}"
        kind = "is 0 or 1" if noise.bernoulli else kind
        yield f"Each reward {kind}, with the payoff as its mean."
    else:
        yield "The follower's reward is exactly its expected payoff under the leader's mixture."


def _any_leader(certificate: Certificate, plots: list[Block], source: str) -> Iterator[Block]:
    instance, bounds = certificate.instance, certificate.bounds
    if bounds is None:
        return
    yield from plots
    yield from policy_blocks(instance, bounds)
    flags = certifier_of(instance).fixed_flags(instance)
    yield from sentence_blocks(
        f"To watch it play, run: certify simulate INSTANCE --leader steer{flags}", source
    )


def game_page(
    certificate: Certificate,
    notes: Sequence[str],
    title: str | None,
    plots: Plots,
    source: str = "report.html",
    advice: tuple[Sequence[Block], Sequence[Block]] = ((), ()),
) -> Page:
    """`advice` is the short answer to what should change, and the comparison behind it."""
    instance, bounds, attack = certificate.instance, certificate.bounds, attack_of(certificate)
    notes = list(dict.fromkeys([*notes, *caveats(certificate)]))

    def drawn(*names: str) -> list[Block]:
        return [plots[name] for name in names if name in plots]

    def beside(about: type) -> list[Block]:
        chosen = (note for note in notes if type(note) is about)
        return [block for note in chosen for block in sentence_blocks(note, source, aside=True)]

    has_attack = attack and (certificate.verdict or certificate.attack)
    sections: dict[str, Sequence[Block]] = {
        "What each side can earn": list(_any_leader(certificate, drawn("bounds"), source)),
        "The fixes compared": advice[1],
        "The game": [
            *game_blocks(certificate),
            *mixture_blocks(certificate),
            *beside(AboutCommitment),
        ],
        "Assumptions": [*map(Paragraph, _assumptions(instance)), *beside(str)],
        "Simulation": drawn("simulated"),
        "The paper's attack": [
            *(attack.story if attack and has_attack else ()),
            *(mixture_blocks(certificate, of_attack=True)),
            *beside(AboutAttack),
            *drawn("indices", "total", "margin"),
        ],
        "The claims": [
            Paragraph(_SOURCE, aside=True),
            *commitment_claims(certificate),
            *(bounds_claims(instance, bounds) if bounds else ()),
            *beside(AboutBounds),
            *(attack.claims if attack else ()),
        ],
    }
    return replace(
        opening(certificate, notes, source, title, advice[0]),
        sections=[Section(name, blocks) for name, blocks in sections.items() if blocks],
        certificate_json=json_text(certificate_to_data(certificate)),
    )
