"""A report's tables of the game, and of what each leader plays. Large ones are cut, and say so."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from certify.followers.certifier import certifier_of
from certify.kernel.box.values import BoxCertificate
from certify.kernel.game.values import Bounds
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageInstance, coverage_of, resources_of
from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages.page import Block, Paragraph, Table
from certify.pages.words import between, sentence_case, shares_words, short
from certify.reports.security import answer_words, stakes_ends

_MOST_ROWS = 12
_MOST_COLUMNS = 7
_MOST_TARGETS = 30


def _left_out(shown: int, count: int, what: str) -> Iterator[Paragraph]:
    if shown < count:
        text = f"These are {shown} of {count:,} {what}. The certificate has them all."
        yield Paragraph(text, aside=True)


def _chance(chance: Fraction) -> str:
    """Few readers can compare 32445/63832 with 13353/31945."""
    return text if len(text := short(chance)) <= 8 else "≈" + decimal_text(chance, 4)


def _mixtures(certificate: Certificate, of_attack: bool) -> dict[str, Mixture]:
    if of_attack:
        attack = certificate.attack
        return {"Honeypot": attack.honeypot, "Exploit": attack.exploit} if attack else {}
    if isinstance(certificate, BoxCertificate) and (robust := certificate.robust):
        return {"Robust commitment": robust.mix, "Plain commitment": robust.plain_mix}
    return {"Honest play": certificate.sse.mix} if certificate.sse else {}


def _range(low: Fraction, high: Fraction) -> str:
    return short(low) if low == high else between(low, high, 4)


def _heaviest(weights: Sequence[Sequence[Fraction]], count: int, most: int) -> list[int]:
    """The places with the greatest weights, in their own order."""
    used = {place for row in weights for place, weight in enumerate(row) if weight}
    ranked = sorted(used, key=lambda place: (-max(row[place] for row in weights), place))
    unused = (place for place in range(min(count, 2 * most)) if place not in used)
    return sorted([*ranked[:most], *unused][:most])


def _targets(instance: Instance) -> Iterator[Block]:
    game = instance.game
    yield Paragraph(
        f"The leader is a defender that covers {resources_of(instance):,} of "
        f"{game.n:,} targets in each round. The follower attacks one."
    )
    header = (
        "Target",
        *(
            f"{who}, {state}"
            for who in ("Defender", "Attacker")
            for state in ("covered", "uncovered")
        ),
    )
    rows = [
        (game.follower_name(target), *(_range(*ends) for ends in stakes_ends(instance, target)))
        for target in range(min(game.n, _MOST_TARGETS))
    ]
    yield Table(header, rows, "Payoffs when a target is attacked")
    yield from _left_out(len(rows), game.n, "targets")


def _matrices(certificate: Certificate) -> Iterator[Block]:
    instance, sse, attack = certificate.instance, certificate.sse, certificate.attack
    game, leader = instance.game, instance.leader_name or "the other side"
    learner = instance.follower_name or "your learner"
    yield Paragraph(
        f"In each round {leader}, the leader, chooses a mixture of the rows. "
        f"{sentence_case(learner)}, the follower, chooses one column, and sees only its own reward."
    )
    mixtures = _mixtures(certificate, False) | _mixtures(certificate, True)
    rows = _heaviest(list(mixtures.values()), game.m, _MOST_ROWS)
    special = [*([attack.target] if attack else []), *([sse.response] if sse else [])]
    candidates = dict.fromkeys([*special, *range(min(game.n, _MOST_COLUMNS))])
    columns = sorted(list(candidates)[:_MOST_COLUMNS])
    for name, low, high in (
        (leader, instance.lower.leader, instance.upper.leader),
        (learner, instance.lower.follower, instance.upper.follower),
    ):
        yield Table(
            ("", *map(game.follower_name, columns)),
            [
                (game.leader_name(i), *(_range(low.at(i, j), high.at(i, j)) for j in columns))
                for i in rows
            ],
            f"What {name} earns, from {short(low.least())} to {short(high.most())}",
        )
    if len(rows) * len(columns) < game.m * game.n:
        yield Paragraph(
            f"These are {len(rows)} of {game.m:,} rows and {len(columns)} of {game.n:,} columns, "
            "with those that the commitment and the attack use most. The certificate has them all.",
            aside=True,
        )


def game_blocks(certificate: Certificate) -> Iterator[Block]:
    instance = certificate.instance
    yield from _targets(instance) if resources_of(instance) else _matrices(certificate)
    if past := instance.history:
        shown = range(min(instance.game.n, _MOST_ROWS))
        name = instance.game.follower_name
        rows = [(name(k), f"{past.counts[k]:,}", short(past.means[k])) for k in shown]
        yield Table(("Action", "Plays", "Mean reward"), rows, "The follower's past")
        yield from _left_out(len(rows), instance.game.n, "actions")


def mixture_blocks(certificate: Certificate, of_attack: bool = False) -> Iterator[Block]:
    instance, game = certificate.instance, certificate.instance.game
    mixtures = _mixtures(certificate, of_attack)
    if not mixtures:
        return
    if resources_of(instance):
        weights = [coverage_of(instance, mix) or () for mix in mixtures.values()]
        used, shown = game.n, list(range(game.n))
        name, heading, caption = game.follower_name, "Target", "Each target's chance of cover"
    else:
        weights = list(mixtures.values())
        used = sum(map(any, zip(*weights, strict=True)))
        shown = _heaviest(weights, game.m, min(used, _MOST_ROWS))
        name, heading, caption = game.leader_name, "Action", "The leader's mixtures"
    rows = [(name(place), *(_chance(row[place]) for row in weights)) for place in shown]
    yield Table((heading, *mixtures), rows, caption)
    yield from _left_out(len(shown), used, "actions in use")


def policy_blocks(instance: Instance, bounds: Bounds) -> Iterator[Block]:
    game, policy = instance.game, bounds.policy
    words: Callable[[Mixture], str] = partial(shares_words, instance)
    plain = instance
    if isinstance(instance, CoverageInstance) and len(policy) > 1:
        words, plain = answer_words, instance.two_rows()
    policy = policy * (game.n // len(policy))  # one coverage answers every target
    paid = [plain.game.follower.expected(mix, k) for k, mix in enumerate(policy)]
    shown = sorted(sorted(range(game.n), key=lambda k: -paid[k])[:_MOST_ROWS])
    sides = [
        (plain.lower.leader, plain.upper.leader),
        (plain.lower.follower, plain.upper.follower),
    ]
    rows = [
        (
            game.follower_name(k),
            words(mix),
            *(between(low.expected(mix, k), high.expected(mix, k), 3) for low, high in sides),
        )
        for k in shown
        for mix in [policy[k]]
    ]
    header = (certifier_of(instance).policy_cue, "Its answer", "It earns", "You earn")
    caption = f"How {instance.leader_name or 'the other side'} steers"
    yield Table(header, rows, caption, numeric=False)
    yield from _left_out(len(shown), game.n, "actions, those that pay the follower most")
