"""`certify simulate MARKET.yaml` and `certify reproduce contextual`, once their flags are read."""

import shlex
from dataclasses import asdict
from pathlib import Path

from certify.cli.options import flag_node, flag_nodes
from certify.cli.progress import shown_progress
from certify.contextual.market import Market
from certify.contextual.market_file import read_market
from certify.formats.certificate import json_text


def _audit_hint(market: Market, log: Path) -> str:
    platform = market.platform
    if platform.learner == "ggtm":
        rules = "--theta=" + ",".join(map(repr, market.theta))
    elif platform.learner == "optgtm":
        rules = f"--radius {platform.radius.base!r}"
        rules += f" --radius-growth {platform.radius.sigma!r}" * bool(platform.radius.sigma)
    else:
        return "An audit covers GGTM and OptGTM; this log is of neither."
    return (
        f"To audit the log:\n    certify audit {shlex.quote(str(log))} --horizon {market.horizon} "
        f"--mechanism {platform.learner} {rules}"
    )


def simulate_market(
    path: Path,
    *,
    learner: str | None,
    horizon: str | None,
    seeds: int | None,
    seed: int,
    log: Path | None,
    json: bool,
    workers: int | None = None,
) -> None:
    market = read_market(path, flag_nodes(learner=learner, horizon=horizon))
    from certify.contextual import simulate as workflow
    from certify.contextual.words.market import market_text

    count = workflow.DEFAULT_SEEDS if seeds is None else seeds
    with shown_progress() as progress:
        result = workflow.simulate_market(
            market, seeds=count, seed=seed, log=log, workers=workers, progress=progress
        )
    print(json_text(asdict(result, dict_factory=_with_lists)) if json else market_text(result))
    if log and not json:
        print(f"\nThe log holds seed {seed}. {_audit_hint(market, log)}")


def _with_lists(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """`json_text` lays out lists, but not tuples."""
    return {key: list(value) if isinstance(value, tuple) else value for key, value in pairs}


def reproduce_contextual(
    *,
    runs: int | None,
    epochs: int | None,
    horizon: str | None,
    json: bool,
    output: Path | None,
) -> None:
    from certify.contextual import reproduce as workflow
    from certify.contextual.words.experiment import experiment_text

    with shown_progress() as progress:
        experiment = workflow.reproduce_contextual(
            runs=workflow.RUNS if runs is None else runs,
            epochs=workflow.EPOCHS if epochs is None else epochs,
            horizon=workflow.HORIZON if horizon is None else flag_node("horizon", horizon).whole(),
            output=output,
            progress=progress,
        )
    data = asdict(experiment, dict_factory=_with_lists)
    print(json_text(data) if json else experiment_text(experiment))
