"""The arguments that several commands share."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from certify.formats.tree import Node, Source
from certify.model.instance import Instance

InstancePath = Annotated[
    Path,
    typer.Argument(metavar="INSTANCE", help="An instance, a Gambit file, a certificate or a page."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
C = Annotated[
    str | None,
    typer.Option("--c", metavar="C", help="Override c: 0.13, sqrt(2), or a range [0.12,0.14]."),
]
Horizon = Annotated[str | None, typer.Option(metavar="T", help="Override the horizon.")]
HoneypotRounds = Annotated[
    str | None, typer.Option(metavar="N", help="Override the honeypot's length.")
]
Normalize = Annotated[
    bool,
    typer.Option("--normalize", help="Map the follower's payoffs onto [0, 1]. c stays as it is."),
]
LeadingPlayer = Annotated[
    str | None,
    typer.Option(metavar="P", help="Who leads in a Gambit game: 1 (the default), 2 or a name."),
]
FollowerPayoffs = Annotated[
    str | None,
    typer.Option(metavar="CSV", help="The follower's payoffs; INSTANCE may be the leader's CSV."),
]
Log = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="For a certificate of `monitor` or `audit`: its log."),
]
_SHAPING = ("c", "horizon", "normalize", "leading-player", "follower-payoffs", "follower", "set")


def flag_node(name: str, text: str) -> Node:
    source = Source("--" + name.replace("_", "-"))
    if text.startswith("[") and text.endswith("]"):
        return Node([Node(end, source) for end in text[1:-1].split(",")], source, form="list")
    return Node(text, source)


def flag_nodes(**flags: str | None) -> dict[str, Node]:
    return {name: flag_node(name, text) for name, text in flags.items() if text is not None}


def load(
    path: Path,
    nodes: dict[str, Node] | None = None,
    /,
    *,
    needs_learner: bool = True,
    normalize: bool = False,
    **flags: str | None,
) -> Instance:
    """The instance at `path`, with the flags that were given."""
    from certify.jobs.instance.reader import read_instance

    return read_instance(
        path, flag_nodes(**flags) | (nodes or {}), needs_learner=needs_learner, normalize=normalize
    )


def source_of(context: typer.Context, *more: str) -> str:
    """The instance and the flags that shape it, as a suggested command must repeat them."""
    words = [str(context.params["instance"])]
    for parameter in context.command.params:
        flag, value = parameter.opts[0], context.params.get(parameter.name or "")
        if flag.removeprefix("--") in (*_SHAPING, *more) and value:
            values = value if isinstance(value, list | tuple) else [value]
            words += (flag if each is True else f"{flag}={each}" for each in values)
    return shlex.join(words)
