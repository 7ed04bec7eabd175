"""The arguments that choose the players and how they play."""

from dataclasses import replace
from typing import Annotated

import typer

from certify.cli.options import flag_node, flag_nodes
from certify.followers.table import KINDS, parameters_of
from certify.formats.numbers import quoted
from certify.formats.tree import Node, Source
from certify.model.errors import InputError
from certify.model.instance import Instance

FOLLOWERS = f"{', '.join(KINDS)}. By default, the instance's"

LeaderFlag = Annotated[
    str | None,
    typer.Option(
        metavar="L",
        help="trap (the default against UCB), revert, steer, myopic, sse, reactive, cautious-trap, "
        "searched (the default otherwise), proved (the one in `check`'s answer), or a mixture such "
        "as 0.9,0.1.",
    ),
]
FollowerFlag = Annotated[str | None, typer.Option(metavar="KIND", help=f"{FOLLOWERS}.")]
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


def read_settings(texts: list[str] | None) -> dict[str, Node]:
    given = assignments("--set", texts, "window=500")
    return {key: replace(flag_node("set", text), key=key) for key, text in given.items()}


def follower_flags(follower: str | None, settings: list[str] | None) -> dict[str, Node]:
    """`--follower` and `--set`, as overrides of an instance."""
    source = Source("--set")
    pairs = [(Node(key, source), node) for key, node in read_settings(settings).items()]
    return flag_nodes(follower=follower) | (
        {"settings": Node(pairs, source, form="mapping")} if pairs else {}
    )


def with_noise(instance: Instance, text: str | None) -> Instance:
    if text is None:
        return instance
    from certify.lab.sweep.axes import noise_at, read_noise_level

    level = read_noise_level(Node(text, Source("--noise")))
    return replace(instance, noise=noise_at(instance, level))
