"""`certify.defend`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from os import PathLike, fspath
from shlex import quote
from typing import TYPE_CHECKING, Any, Unpack

import certify.defences
from certify.api.inputs import (
    FilePath,
    FollowerKeys,
    GameLike,
    Number,
    instance_of,
    nodes_of,
    optional_path,
)
from certify.api.results import Certificate, Result
from certify.games.readers.normalize import NORMALIZED
from certify.jobs.gates import Gates

if TYPE_CHECKING:
    from certify.jobs.defend.job import Defended

defences = certify.defences  # so that `import certify` is enough to reach it


@dataclass(frozen=True)
class Option:
    """One learner that the owner could run. Its figures are per round, and proved."""

    role: str
    follower: dict[str, Any]
    gain_at_most: Fraction
    follower_at_least: Fraction
    passes: bool | None
    certificate: Certificate = field(repr=False)


class Defence(Result):
    """The `options`, the one `recommended` or None, and whether any `passes` the gates."""

    def __init__(self, found: Defended) -> None:
        from certify.jobs.defend.job import Defended
        from certify.jobs.defend.recipe import follower_keys

        super().__init__(found, Defended.data, Defended.text)
        advice = found.advice
        self.options = tuple(
            Option(
                each.role,
                follower_keys(each.instance),
                each.gain_at_most,
                each.follower_at_least,
                each.passes,
                Certificate(each.checked),
            )
            for each in advice.options
        )
        chosen = advice.recommended
        self.recommended = chosen and self.options[advice.options.index(chosen)]
        self.passes = advice.passes


def defend(
    game: GameLike,
    *,
    max_gain: Number | None = None,
    max_loss: Number | None = None,
    fair: str | Sequence[Number] | Mapping[str, Number] | None = None,
    output: FilePath | None = None,
    certificates: FilePath | None = None,
    **keys: Unpack[FollowerKeys],
) -> Defence:
    """What should I change? Your learner beside the alternatives, each with its proof."""
    gates = Gates.read(nodes_of(max_gain=max_gain, max_loss=max_loss))
    path, folder = optional_path("output", output), optional_path("certificates", certificates)
    instance = instance_of(game, keys)

    from certify.jobs.defend import job

    job.require_defence_output(path)
    source = quote(fspath(game)) if isinstance(game, str | PathLike) and not keys else "INSTANCE"
    found = job.defend(instance, gates, fair, source, [NORMALIZED * bool(keys.get("normalize"))])
    found.write(path, folder)
    return Defence(found)
