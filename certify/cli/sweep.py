"""`certify sweep`."""

import sys
from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from certify.cli.lab_options import (
    FollowerFlag,
    LeaderFlag,
    NoiseLevel,
    Seed,
    SetFlags,
    UntilDominant,
    Workers,
    assignments,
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
from certify.cli.simulate import refuse_flags
from certify.formats.certificate import json_text
from certify.model.errors import InputError

Over = Annotated[
    list[str] | None,
    typer.Option(
        metavar="AXIS=VALUES",
        help="What to vary: c, horizon, honeypot_rounds, noise, history, leader, follower, or a "
        "follower's parameter. Values: 0.1,0.2 or 0.1..0.5:9 or 1e3..1e6:4:log. May be repeated.",
    ),
]
Measures = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES",
        help="Certified: verdict, lock_in, margin, total_at_least, bounds_verdict, floor, ceiling, "
        "floor_gain, ceiling_gain, follower_at_least, loss_at_most. Simulated: total, gain, loss, "
        "follower_total, "
        "pathwise_bound, target_frequency, switch_round, escape_round, index_gap, trip_round, "
        "gain_at_least.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE.csv",
        help="Save the table here, and its plot as FILE.png. Only then can a sweep resume.",
    ),
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save the plot here: .png, .svg or .pdf.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]


def sweep(
    instances: Annotated[
        list[Path],
        typer.Argument(metavar="INSTANCE", help="A YAML or JSON instance, or a Gambit .nfg file."),
    ],
    over: Over = None,
    measure: Measures = None,
    output: Output = None,
    plot: Plot = None,
    leader: LeaderFlag = None,
    follower: FollowerFlag = None,
    settings: SetFlags = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="How many runs at each point.")] = 1,
    seed: Seed = 0,
    until_dominant: UntilDominant = False,
    c: C = None,
    horizon: Horizon = None,
    honeypot_rounds: HoneypotRounds = None,
    noise: NoiseLevel = None,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """How do the answers change with c, T, noise, the honeypot's length or the follower?"""
    from certify.formats.csv_rows import csv_text
    from certify.lab.data import sweep_data
    from certify.lab.sweep import grid as jobs
    from certify.pages.words import printable

    instance, *others = instances
    if others:
        raise InputError(
            f"{others[0]}: a sweep varies one instance, by --over; to set several side by side, "
            "run `certify report A.yaml B.yaml -o table.tex`"
        )
    axes = assignments("--over", over, "c=0.1..0.5:9")
    flags = {"c": c, "horizon": horizon, "honeypot_rounds": honeypot_rounds}
    fixed = {**flags, "noise": noise, "leader": leader, "follower": follower}
    refuse_flags("fixes what --over varies; keep one", **{k: fixed[k] for k in fixed if k in axes})
    loaded = load(
        instance,
        needs_learner=False,
        normalize=normalize,
        leading_player=leading_player,
        follower_payoffs=follower_payoffs,
        **flags,
    )
    if output and output.name and not plot and len(axes) <= 2:
        plot = output.with_suffix(".png")
    try:
        with shown_progress() as progress:
            result = jobs.sweep(
                with_noise(loaded, noise),
                axes,
                [name for names in measure or () for name in names.split(",")],
                leader=leader,
                follower=follower,
                settings=read_settings(settings),
                seeds=seeds,
                seed=seed,
                until_dominant=until_dominant,
                output=output,
                plot=plot,
                workers=workers,
                scheduler=scheduler,
                progress=progress,
            )
    except KeyboardInterrupt:
        if output and jobs.journal_of(output).exists():
            print("The finished points are kept; the same command resumes.", file=sys.stderr)
        raise
    # Where the table or JSON is printed, nothing else may be.
    for answer in result.answers:
        print(fill(printable(answer), 96), file=sys.stdout if output and not json else sys.stderr)
    if json:
        print(json_text(sweep_data(result)))
    elif output:
        files = " and ".join(printable(str(path)) for path in (output, plot) if path)
        kept = f", {result.resumed:,} of them from an earlier run" if result.resumed else ""
        count = len(result.rows)
        print(f"Wrote {files}: {count:,} point{'s' * (count > 1)}{kept}.")
        if lacking := sum(row[-1] is not None and None in row for row in result.rows):
            print(f"Figures are missing at {lacking:,} of them; the column `note` says why.")
    else:
        print(csv_text([result.columns, *result.rows]).replace("\r\n", "\n"), end="")
