"""The arguments that `simulate` and `sweep` share."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

import typer

from certify.followers.table import DEFAULT_KIND, KINDS, parameters_of
from certify.formats.numbers import quoted
from certify.formats.tree import Node, Source
from certify.model.errors import InputError
from certify.model.instance import Instance

FOLLOWERS = f"{DEFAULT_KIND} (the default), {', '.join(KINDS[1:])}"

LeaderFlag = Annotated[
    str | None, typer.Option(metavar="L", help="trap (the default), revert, steer, myopic or sse.")
]
SetFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="A follower's parameter; may be repeated. "
        + "; ".join(f"{p.name}: {p.help}" for p in parameters_of(*KINDS).values()),
    ),
]
Seed = Annotated[int, typer.Option(metavar="S", help="The first seed.")]
UntilDominant = Annotated[
    bool,
    typer.Option(
        "--until-dominant",
        help="End the honeypot only once the target has had its rounds and leads (Section 7).",
    ),
]
NoiseLevel = Annotated[
    str | None,
    typer.Option("--noise", metavar="SIGMA", help="Override the noise: 0, a σ, or bernoulli."),
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Cores to use; all by default. Changes no result.")
]


def assignments(flag: str, texts: list[str] | None, example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        name = Node(key, Source(flag)).name()
        if not equals:
            raise InputError(f"{flag}: {quoted(text)} has no `=`; write it as in {example}")
        if name in found:
            raise InputError(f"{flag}: {quoted(name)} is repeated; keep one")
        found[name] = value
    return found


def read_settings(texts: list[str] | None) -> dict[str, Fraction]:
    given = assignments("--set", texts, "window=500")
    return {key: Node(text, Source(f"--set {quoted(key)}")).number() for key, text in given.items()}


def with_noise(instance: Instance, text: str | None) -> Instance:
    if text is None:
        return instance
    from certify.lab.sweep.axes import noise_at, read_noise_level

    level = read_noise_level(Node(text, Source("--noise")))
    return replace(instance, noise=noise_at(instance, level))
