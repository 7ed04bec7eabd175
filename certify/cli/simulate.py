"""`certify simulate`."""

from pathlib import Path
from typing import Annotated

import typer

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
    load,
)
from certify.cli.progress import shown_progress
from certify.followers.table import DEFAULT_KIND, KINDS
from certify.formats.certificate import json_text
from certify.model.errors import InputError


def refuse_flags(reason: str, **flags: object) -> None:
    """A flag that would be ignored is an error."""
    for name, value in flags.items():
        if value is not None and value is not False and value != []:
            raise InputError(f"--{name.replace('_', '-')}: {reason}")


def simulate(
    instance: Annotated[
        Path, typer.Argument(metavar="INSTANCE", help="An instance, a .nfg file or a market.")
    ],
    leader: LeaderFlag = None,
    follower: Annotated[
        str | None, typer.Option(metavar="F", help=f"{FOLLOWERS}; or all, to compare them.")
    ] = None,
    settings: SetFlags = None,
    seeds: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many runs: 1, 5 with --follower all, 10 for a market."),
    ] = None,
    seed: Seed = 0,
    until_dominant: UntilDominant = False,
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
) -> None:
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

        players = {"leader": leader, "follower": follower, "set": settings}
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
        return

    refuse_flags("is for markets; a game takes --follower and --trace", learner=learner, log=log)
    loaded = load(instance, needs_learner=True, normalize=normalize, horizon=horizon, **flags)
    loaded = with_noise(loaded, noise)

    from certify.lab import simulate as jobs
    from certify.lab.data import defences_data, simulation_data
    from certify.lab.words import defences_text, simulation_text

    kind = jobs.named(DEFAULT_KIND if follower is None else follower, "follower", (*KINDS, "all"))
    with shown_progress() as progress:
        if kind == "all":
            refuse_flags("follows one follower, not all", trace=trace)
            table = jobs.compare_defences(
                loaded,
                leader=leader,
                settings=read_settings(settings),
                seeds=5 if seeds is None else seeds,
                seed=seed,
                until_dominant=until_dominant,
                workers=workers,
                progress=progress,
            )
            text = json_text(defences_data(table)) if json else defences_text(table)
        else:
            one = jobs.simulate(
                loaded,
                "trap" if leader is None else leader,
                kind,
                settings=read_settings(settings),
                seeds=1 if seeds is None else seeds,
                seed=seed,
                until_dominant=until_dominant,
                trace=trace,
                workers=workers,
                progress=progress,
            )
            text = json_text(simulation_data(one)) if json else simulation_text(one)
    print(text)
