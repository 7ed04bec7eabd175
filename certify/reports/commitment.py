"""Honest commitment in words: V or its bounds, and with payoff ranges the robust commitment."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR

from certify.games.coverage.assignments import played_coverage
from certify.kernel.box.values import BoxCertificate
from certify.kernel.values import Certificate
from certify.model.coverage import resources_of
from certify.model.numbers import decimal_text
from certify.pages.page import Claim
from certify.pages.words import (
    MOST_LISTED,
    PROVED,
    at_least,
    at_most,
    between,
    exact_and_decimal,
    mixture_words,
    named_numbers,
    shares_words,
)

_MOST_TARGETS = 100


def value_sentences(certificate: Certificate) -> list[str]:
    """The answer of `sse`, whose first sentence is the headline."""
    instance, sentences = certificate.instance, []
    leader = instance.leader_name or "the leader"
    if sse := certificate.sse:
        sentences += [
            f"By committing to one mixture, {leader} earns {exact_and_decimal(sse.value)} per "
            "round.",
            f"The commitment is: {mixture_words(instance, sse.mix)}. The best response is "
            f"{instance.game.follower_name(sse.response)}.",
        ]
    if isinstance(certificate, BoxCertificate) and (value := certificate.sse_range):
        sentences.append(
            f"By committing to one mixture, {leader} earns "
            f"{between(value.at_least, value.at_most)} per round, depending on where the payoffs "
            "lie in their ranges."
        )
    if isinstance(certificate, BoxCertificate) and (robust := certificate.robust):
        sentences.append(
            f"Wherever they lie, {shares_words(instance, robust.mix)} is sure of "
            f"{at_least(robust.value)}. The commitment found for the middle of the ranges "
            f"is sure of {at_least(robust.plain_value)}."
        )
    return [*sentences, "This says nothing of a follower that learns."]


def commitment_rows(certificate: Certificate) -> Iterator[tuple[str, str]]:
    instance = certificate.instance
    if sse := certificate.sse:
        yield "V", f"{exact_and_decimal(sse.value)} per round"
        response = instance.game.follower_name(sse.response)
        yield "Commitment", f"{mixture_words(instance, sse.mix)}; the best response is {response}"
    if isinstance(certificate, BoxCertificate) and (value := certificate.sse_range):
        low = exact_and_decimal(value.at_least, ROUND_FLOOR)
        yield "V", f"from {low} to {exact_and_decimal(value.at_most, ROUND_CEILING)} per round"
    if isinstance(certificate, BoxCertificate) and (robust := certificate.robust):
        sure = f"{mixture_words(instance, robust.mix)} is sure of {at_least(robust.value)}"
        yield "Robust", f"{sure}; no mixture is sure of more than {at_most(robust.at_most)}"
        plain = mixture_words(instance, robust.plain_mix)
        yield "Plain", f"{plain}, the middle game's, is sure of {at_least(robust.plain_value)}"
    yield from _whole_coverage(certificate)


def _whole_coverage(certificate: Certificate) -> Iterator[tuple[str, str]]:
    instance = certificate.instance
    if not resources_of(instance) or not (played := played_coverage(certificate)):
        return
    if len(played) > _MOST_TARGETS:
        yield "Coverage", "is whole in the report; --assignments FILE.csv saves a way to play it"
    elif sum(map(bool, played)) > MOST_LISTED:
        name = instance.game.follower_name
        yield (
            "Coverage",
            ", ".join(f"{name(j)} ({decimal_text(x, 4)})" for j, x in enumerate(played)),
        )


def commitment_claims(certificate: Certificate) -> Iterator[Claim]:
    instance = certificate.instance
    meaning = (
        "V, the Stackelberg value, is the most that a leader earns per round by committing to one "
        "mixture, if the follower best-responds and breaks ties in the leader's favour."
    )
    if sse := certificate.sse:
        yield Claim(
            "The value of honest play",
            PROVED,
            f"{meaning} That response is {instance.game.follower_name(sse.response)}.",
            named_numbers(
                ("V", sse.value), ("T·V", instance.horizon and instance.horizon * sse.value)
            ),
            "weak duality. The commitment reaches V, and multipliers bound every response by V.",
        )
    if isinstance(certificate, BoxCertificate) and (value := certificate.sse_range):
        yield Claim(
            "The value of honest play",
            f"{PROVED} in every game of the ranges",
            meaning,
            named_numbers(("V, at least", value.at_least), rounding=ROUND_FLOOR)
            + named_numbers(("V, at most", value.at_most), rounding=ROUND_CEILING),
            "one mixture at the ends that harm the leader, and weak duality at those that help it.",
        )
    if isinstance(certificate, BoxCertificate) and (robust := certificate.robust):
        sure = ("The robust commitment", robust.value), ("The plain one", robust.plain_value)
        yield Claim(
            "What a commitment is sure of",
            f"{PROVED} in every game of the ranges",
            "The follower best-responds, and breaks ties against the leader. The plain commitment "
            "was found for the middle of the ranges; only what it is sure of is checked.",
            named_numbers(*sure, rounding=ROUND_FLOOR)
            + named_numbers(("Any mixture, at most", robust.at_most), rounding=ROUND_CEILING),
            "the actions that can be a best response anywhere in the ranges, and one game's V.",
        )
