"""`certify simulate`."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from certify.cli.exits import Exit
from certify.cli.lab_options import (
    FOLLOWERS,
    LeaderFlag,
    NoiseLevel,
    Seed,
    SetFlags,
    UntilDominant,
    Workers,
    read_settings,
    with_noise,
)
from certify.cli.options import (
    C,
    FollowerPayoffs,
    HoneypotRounds,
    Horizon,
    Json,
    LeadingPlayer,
    Normalize,
    flag_node,
    load,
    source_of,
)
from certify.cli.progress import shown_progress
from certify.followers.keys import kind_of
from certify.formats.certificate import json_text
from certify.model.errors import InputError

if TYPE_CHECKING:
    from certify.lab.answers import Commands
    from certify.lab.results import Outcome

_UNKNOWN_TO_DEFEND = ("--set=batch", "--set=learner.batch", "--noise=", "--honeypot-rounds=")


def refuse_flags(reason: str, **flags: object) -> None:
    """A flag that would be ignored is an error."""
    for name, value in flags.items():
        if value is not None and value is not False and value != []:
            raise InputError(f"--{name.replace('_', '-')}: {reason}")


def _next_commands(context: typer.Context, row: "Outcome | None" = None) -> "Commands":
    """The search, and `defend`. After the table, they are about the follower of one `row`."""
    from certify.lab.answers import Commands

    path, *flags = shlex.split(source_of(context, "noise", "honeypot-rounds"))
    if row:
        own = tuple(f"--set={name}=" for name in row.parameters)
        flags = [
            f for f in flags if f.startswith(own) or not f.startswith(("--follower=", "--set"))
        ]
        flags += [f"--follower={row.follower}"] * (row.instance.follower is None)
    proved = [flag for flag in flags if not flag.lower().startswith(_UNKNOWN_TO_DEFEND)]
    return Commands(
        f"certify simulate {shlex.join([path, *flags])} --leader searched",
        f"certify defend {shlex.join([path, *proved])}",
        "Write this noise into the instance. " * (context.params["noise"] is not None),
    )


def simulate(
    context: typer.Context,
    instance: Annotated[
        Path,
        typer.Argument(
            metavar="INSTANCE",
            help="An instance, a Gambit file, a certificate, a page or a market.",
        ),
    ],
    leader: LeaderFlag = None,
    follower: Annotated[
        str | None, typer.Option(metavar="KIND", help=f"{FOLLOWERS}; `all` compares them.")
    ] = None,
    settings: SetFlags = None,
    seeds: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Runs: 1; up to 1,000 for searched, 5 with --follower all, 10 for a market.",
        ),
    ] = None,
    seed: Seed = 0,
    until_dominant: UntilDominant = False,
    max_gain: Annotated[
        str | None,
        typer.Option(
            metavar="X",
            help="Exit 1 if the leader is shown to gain over X per round, and 3 if not.",
        ),
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Save every round.")
    ] = None,
    c: C = None,
    horizon: Horizon = None,
    honeypot_rounds: HoneypotRounds = None,
    noise: NoiseLevel = None,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    workers: Workers = None,
    learner: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a market: override its learner.")
    ] = None,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="For a market: save a log to audit.")
    ] = None,
    json: Json = False,
) -> Exit:
    """What happens when a leader and a follower play? Also runs a market."""
    from certify.contextual.market_file import is_market

    flags = {
        "c": c,
        "honeypot_rounds": honeypot_rounds,
        "leading_player": leading_player,
        "follower_payoffs": follower_payoffs,
    }
    if is_market(instance):
        from certify.cli.market import simulate_market

        players = {"leader": leader, "follower": follower, "set": settings, "max_gain": max_gain}
        others = {"until_dominant": until_dominant, "trace": trace, "normalize": normalize}
        refuse_flags(
            "is for games, and this is a market", **flags, **players, **others, noise=noise
        )
        simulate_market(
            instance,
            learner=learner,
            horizon=horizon,
            seeds=seeds,
            seed=seed,
            log=log,
            workers=workers,
            json=json,
        )
        return Exit.DONE

    refuse_flags("is for markets; a game takes --follower and --trace", learner=learner, log=log)
    allowed = None if max_gain is None else flag_node("max_gain", max_gain).number()
    loaded = load(
        instance, needs_learner=follower is None, normalize=normalize, horizon=horizon, **flags
    )
    loaded = with_noise(loaded, noise)

    from certify.lab import simulate as jobs
    from certify.lab.data import defences_data, simulation_data
    from certify.lab.words import defences_text, simulation_text
    from certify.pages.words import at_least

    compares = follower is not None and kind_of(flag_node("follower", follower), "all") == "all"
    shared: dict[str, Any] = {"seed": seed, "until_dominant": until_dominant, "workers": workers}
    shared["settings"] = read_settings(settings)
    if compares:
        refuse_flags("follows one follower, not all", trace=trace, max_gain=max_gain)
        with shown_progress() as progress:
            runs = 5 if seeds is None else seeds
            table = jobs.compare_defences(
                loaded, leader=leader, seeds=runs, progress=progress, **shared
            )
        commands = _next_commands(context, table.rows[table.own].honest)
        print(json_text(defences_data(table)) if json else defences_text(table, commands))
        return Exit.DONE
    if leader is None and allowed is not None:
        leader = "searched"
    shared |= {"seeds": seeds, "trace": trace, "bounds_gain": allowed is not None}
    with shown_progress() as progress:
        one = jobs.simulate(loaded, leader, follower, progress=progress, **shared)
    fails = allowed is not None and one.gain_at_least > allowed
    if allowed is not None:
        answer = "is open: no simulation proves safety"
        if fails:
            answer = f"fails: this attack gains at least {at_least(one.gain_at_least)} per round"
        one = replace(one, notes=(*one.notes, f"--max-gain {max_gain} {answer}."))
    print(
        json_text(simulation_data(one)) if json else simulation_text(one, _next_commands(context))
    )
    return Exit.DONE if allowed is None else Exit.REJECTED if fails else Exit.UNDECIDED
