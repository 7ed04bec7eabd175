"""A report's tables of the game, and of what each leader plays. Large ones are cut, and say so."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from certify.followers.certifier import certifier_of
from certify.kernel.game.values import Bounds
from certify.kernel.values import Certificate
from certify.model.game import Mixture
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.model.security import Security
from certify.pages.page import Block, Paragraph, Table
from certify.pages.words import mixture_words, short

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


def _mixtures(certificate: Certificate) -> dict[str, Mixture]:
    sse, attack = certificate.sse, certificate.attack
    commitment = {"Commitment": sse.mix} if sse else {}
    return commitment | ({"Honeypot": attack.honeypot, "Exploit": attack.exploit} if attack else {})


def _heaviest(weights: Sequence[Sequence[Fraction]], count: int, most: int) -> list[int]:
    """The places with the greatest weights, in their own order."""
    used = {place for row in weights for place, weight in enumerate(row) if weight}
    ranked = sorted(used, key=lambda place: (-max(row[place] for row in weights), place))
    unused = (place for place in range(min(count, 2 * most)) if place not in used)
    return sorted([*ranked[:most], *unused][:most])


def _targets(security: Security) -> Iterator[Block]:
    yield Paragraph(
        f"The leader is a defender that covers {security.resources:,} of "
        f"{len(security.targets):,} targets in each round. The follower attacks one."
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
        (t.name, *(short(x) for s in (t.defender, t.attacker) for x in (s.covered, s.uncovered)))
        for t in security.targets[:_MOST_TARGETS]
    ]
    yield Table(header, rows, "Payoffs when a target is attacked")
    yield from _left_out(len(rows), len(security.targets), "targets")


def _matrices(certificate: Certificate) -> Iterator[Block]:
    game, sse, attack = certificate.instance.game, certificate.sse, certificate.attack
    yield Paragraph(
        "In each round the leader chooses a mixture of the rows, and the follower one column. "
        "The follower sees only its own reward."
    )
    rows = _heaviest(list(_mixtures(certificate).values()), game.m, _MOST_ROWS)
    special = [*([attack.target] if attack else []), *([sse.response] if sse else [])]
    candidates = dict.fromkeys([*special, *range(min(game.n, _MOST_COLUMNS))])
    columns = sorted(list(candidates)[:_MOST_COLUMNS])
    for caption, matrix in (("leader", game.leader), ("follower", game.follower)):
        yield Table(
            ("", *map(game.follower_name, columns)),
            [(game.leader_name(i), *(short(matrix.at(i, j)) for j in columns)) for i in rows],
            f"The {caption}'s payoffs, from {short(matrix.least())} to {short(matrix.most())}",
        )
    if len(rows) * len(columns) < game.m * game.n:
        yield Paragraph(
            f"These are {len(rows)} of {game.m:,} rows and {len(columns)} of {game.n:,} columns, "
            "with those that the commitment and the attack use most. The certificate has them all.",
            aside=True,
        )


def game_blocks(certificate: Certificate) -> Iterator[Block]:
    instance = certificate.instance
    yield from _targets(instance.security) if instance.security else _matrices(certificate)
    if past := instance.history:
        shown = range(min(instance.game.n, _MOST_ROWS))
        name = instance.game.follower_name
        rows = [(name(k), f"{past.counts[k]:,}", short(past.means[k])) for k in shown]
        yield Table(("Action", "Plays", "Mean reward"), rows, "The follower's past")
        yield from _left_out(len(rows), instance.game.n, "actions")


def mixture_blocks(certificate: Certificate) -> Iterator[Block]:
    game, security = certificate.instance.game, certificate.instance.security
    mixtures = _mixtures(certificate)
    if not mixtures:
        return
    if security:
        weights: list[Sequence[Fraction]] = [security.coverage(mix) for mix in mixtures.values()]
        used, shown = game.n, _heaviest(weights, game.n, _MOST_TARGETS)
        name, heading, caption = game.follower_name, "Target", "Each target's chance of cover"
    else:
        weights = list(mixtures.values())
        used = sum(map(any, zip(*weights, strict=True)))
        shown = _heaviest(weights, game.m, min(used, _MOST_ROWS))
        name, heading, caption = game.leader_name, "Action", "The leader's mixtures"
    rows = [(name(place), *(_chance(row[place]) for row in weights)) for place in shown]
    yield Table((heading, *mixtures), rows, caption)
    yield from _left_out(len(shown), used, "targets" if security else "actions in use")


def policy_blocks(instance: Instance, bounds: Bounds) -> Iterator[Block]:
    game = instance.game
    paid = [game.follower.expected(mix, k) for k, mix in enumerate(bounds.policy)]
    shown = sorted(sorted(range(game.n), key=lambda k: -paid[k])[:_MOST_ROWS])
    rows = [
        (
            game.follower_name(k),
            mixture_words(instance, bounds.policy[k]),
            short(game.leader.expected(bounds.policy[k], k)),
            short(game.follower.expected(bounds.policy[k], k)),
        )
        for k in shown
    ]
    header = (certifier_of(instance).policy_cue, "The leader plays", "Leader gets", "Follower gets")
    yield Table(header, rows, "The steering policy, which earns the floor", numeric=False)
    yield from _left_out(len(shown), game.n, "actions, those that pay the follower most")
