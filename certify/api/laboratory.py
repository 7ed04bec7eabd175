"""The API's simulations, sweeps and reproductions."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Unpack

from certify.api.inputs import (
    FilePath,
    GameLike,
    Keys,
    Number,
    instance_of,
    node_of,
    nodes_of,
    optional_path,
    path_of,
    whole,
)
from certify.api.results import Result, Simulation, Sweep
from certify.followers.table import DEFAULT_KIND
from certify.model.errors import InputError

if TYPE_CHECKING:
    from certify.lab.own import Learner, LearnerFactory

SettingValues = Mapping[str, Number] | None


def _settings(settings: SettingValues) -> dict[str, Fraction]:
    return {
        key.name(): value.number() for key, value in node_of("settings", settings or {}).pairs()
    }


def _runs(seeds: int, seed: int, workers: int | None) -> dict[str, Any]:
    return {
        "seeds": whole("seeds", seeds),
        "seed": whole("seed", seed),
        "workers": None if workers is None else whole("workers", workers),
    }


def _plain(result: Any) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(json.dumps(asdict(result)))
    return data


def simulate(
    game: GameLike,
    leader: str = "trap",
    follower: str | Learner | LearnerFactory = DEFAULT_KIND,
    *,
    settings: SettingValues = None,
    seeds: int = 1,
    seed: int = 0,
    until_dominant: bool = False,
    trace: FilePath | None = None,
    workers: int | None = None,
    **keys: Unpack[Keys],
) -> Simulation:
    """Let them play. `follower` is a name, your own learner, or a function from a seed to one."""
    from certify.lab.simulate import simulate as play

    return Simulation(
        play(
            instance_of(game, keys, needs_learner=False),
            leader,
            follower,
            settings=_settings(settings),
            until_dominant=until_dominant,
            trace=optional_path("trace", trace),
            **_runs(seeds, seed, workers),
        )
    )


def compare_defences(
    game: GameLike,
    leader: str | None = None,
    *,
    settings: SettingValues = None,
    seeds: int = 5,
    seed: int = 0,
    until_dominant: bool = False,
    workers: int | None = None,
    **keys: Unpack[Keys],
) -> Result:
    """`simulate --follower all`: every follower, under honest play and under attack."""
    from certify.lab.data import defences_data
    from certify.lab.simulate import compare_defences as compare
    from certify.lab.words import defences_text

    defences = compare(
        instance_of(game, keys),
        leader=leader,
        settings=_settings(settings),
        until_dominant=until_dominant,
        **_runs(seeds, seed, workers),
    )
    return Result(defences, defences_data, defences_text)


def sweep(
    game: GameLike,
    over: Mapping[str, Any],
    measures: Sequence[str] = (),
    *,
    leader: str | None = None,
    follower: str | None = None,
    settings: SettingValues = None,
    seeds: int = 1,
    seed: int = 0,
    until_dominant: bool = False,
    output: FilePath | None = None,
    plot: FilePath | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **keys: Unpack[Keys],
) -> Sweep:
    """Figures over a grid. `over` gives each axis its values, as a sequence or as text."""
    from certify.lab.sweep.grid import sweep as run

    if not isinstance(over, Mapping) or not all(isinstance(axis, str) for axis in over):
        raise InputError('over: must give each axis its values, such as {"c": [0.1, 0.2]}')
    names = node_of("measures", [measures] if isinstance(measures, str) else measures).items()
    return Sweep(
        run(
            instance_of(game, keys, needs_learner=False),
            over,
            [name.text() for name in names],
            leader=leader,
            follower=follower,
            settings=_settings(settings),
            until_dominant=until_dominant,
            output=optional_path("output", output),
            plot=optional_path("plot", plot),
            scheduler=scheduler,
            **_runs(seeds, seed, workers),
        )
    )


def simulate_market(
    market: FilePath | Mapping[str, Any],
    *,
    learner: str | None = None,
    horizon: Number | None = None,
    seeds: int = 10,
    seed: int = 0,
    log: FilePath | None = None,
    workers: int | None = None,
) -> Result:
    """Strategic sellers against a platform's learner, from a market file or its keys."""
    from certify.contextual.market_file import market_from_tree, read_market
    from certify.contextual.simulate import simulate_market as play
    from certify.contextual.words.market import market_text

    given = nodes_of(learner=learner, horizon=horizon)
    read = (
        market_from_tree(node_of("market", market), given)
        if isinstance(market, Mapping)
        else read_market(path_of("market", market), given)
    )
    result = play(read, log=optional_path("log", log), **_runs(seeds, seed, workers))
    return Result(result, _plain, market_text)


def reproduce(
    experiment: Literal["table1", "contextual"],
    *,
    runs: int | None = None,
    epochs: int | None = None,
    horizon: Number | None = None,
    output: FilePath | None = None,
) -> Result:
    """The papers' figures beside ours. The options are for `contextual`."""
    sizes = nodes_of(runs=runs, epochs=epochs, horizon=horizon)
    if node_of("experiment", experiment).choice(("table1", "contextual")) == "table1":
        from certify.lab.table1.rows import reproduce_table1
        from certify.lab.table1.words import table1_data, table1_text

        if sizes or output:
            raise InputError("table1 has the paper's settings, and takes no options")
        return Result(reproduce_table1(), table1_data, table1_text)

    from certify.contextual.reproduce import reproduce_contextual
    from certify.contextual.words.experiment import experiment_text

    given: dict[str, Any] = {name: node.whole() for name, node in sizes.items()}
    found = reproduce_contextual(output=optional_path("output", output), **given)
    return Result(found, _plain, experiment_text)
