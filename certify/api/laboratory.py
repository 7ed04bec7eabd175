"""The API's simulations, sweeps and reproductions."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast

from certify.api.inputs import (
    FilePath,
    FollowerKeys,
    GameLike,
    Keys,
    LibraryPolicy,
    Number,
    instance_of,
    node_of,
    nodes_of,
    optional_path,
    path_of,
    whole,
)
from certify.api.results import Result, Simulation, Sweep
from certify.followers.keys import entries
from certify.followers.libraries import library_of
from certify.formats.tree import Node
from certify.model.errors import InputError
from certify.model.instance import Instance

if TYPE_CHECKING:
    from certify.lab.own import Leader, LeaderFactory, Learner, LearnerFactory

    # A name or a mixture; a kind or its keys; or your own object, or a function from a seed to one.
    LeaderLike = str | Sequence[Number] | Mapping[str, Number] | Leader | LeaderFactory | None
    FollowerLike = str | Mapping[str, Any] | Learner | LearnerFactory | LibraryPolicy | None

SettingValues = Mapping[str, Any] | None


def _settings(settings: SettingValues) -> dict[str, Node]:
    return entries(node_of("settings", settings or {}))


def _with_follower(
    game: GameLike, follower: Any, keys: Keys, *, is_final: bool = False
) -> tuple[Instance, Any]:
    """A library's policy becomes the instance's own follower, with its past."""
    if library_of(follower):
        return instance_of(
            game, cast(FollowerKeys, {**keys, "follower": follower}), needs_learner=False
        ), None
    return instance_of(game, keys, needs_learner=is_final and follower is None), follower


def _runs(seeds: int | None, seed: int, workers: int | None) -> dict[str, Any]:
    return {
        "seeds": None if seeds is None else whole("seeds", seeds),
        "seed": whole("seed", seed),
        "workers": None if workers is None else whole("workers", workers),
    }


def _plain(result: Any) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(json.dumps(asdict(result)))
    return data


def simulate(
    game: GameLike,
    leader: LeaderLike = None,
    follower: FollowerLike = None,
    *,
    settings: SettingValues = None,
    seeds: int | None = None,
    seed: int = 0,
    until_dominant: bool = False,
    trace: FilePath | None = None,
    workers: int | None = None,
    **keys: Unpack[Keys],
) -> Simulation:
    """Let them play. Either side is a name, your own object, or a function from a seed to one."""
    from certify.lab.simulate import simulate as play

    instance, follower = _with_follower(game, follower, keys, is_final=True)
    return Simulation(
        play(
            instance,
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
    leader: LeaderLike = None,
    *,
    follower: FollowerLike = None,
    settings: SettingValues = None,
    seeds: int = 5,
    seed: int = 0,
    until_dominant: bool = False,
    workers: int | None = None,
    **keys: Unpack[Keys],
) -> Result:
    """`simulate --follower all`: every follower, and yours, under honest play and under attack."""
    from certify.lab.data import defences_data
    from certify.lab.simulate import compare_defences as compare
    from certify.lab.words import defences_text

    instance, follower = _with_follower(game, follower, keys)
    defences = compare(
        instance,
        leader=leader,
        follower=follower,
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
    leader: LeaderLike = None,
    follower: FollowerLike = None,
    settings: SettingValues = None,
    seeds: int = 1,
    seed: int = 0,
    until_dominant: bool = False,
    output: FilePath | None = None,
    plot: FilePath | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    **keys: Unpack[Keys],
) -> Sweep:
    """Figures over a grid. `over` gives each axis its values, as a sequence or as text."""
    from certify.lab.sweep.grid import sweep as run

    if not isinstance(over, Mapping) or not all(isinstance(axis, str) for axis in over):
        raise InputError('over: must give each axis its values, such as {"c": [0.1, 0.2]}')
    names = node_of("measures", [measures] if isinstance(measures, str) else measures).items()
    instance, follower = _with_follower(game, follower, keys)
    return Sweep(
        run(
            instance,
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
