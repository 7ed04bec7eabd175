"""Write an instance with the instance file's keys, in one strict spelling."""

from dataclasses import replace
from typing import Any, Literal

from certify.formats.decoder.box import MATRICES, StoredUncertainty
from certify.formats.decoder.coverage import StoredCoverage, StoredStakes, StoredTarget
from certify.formats.decoder.instance import StoredInstance
from certify.formats.decoder.noise import BERNOULLI, StoredNoise
from certify.formats.encoder import encode
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.model.box import Box
from certify.model.coverage import CoverageInstance
from certify.model.instance import AttackKeys, Instance, Settings
from certify.model.named_settings import NamedSettings
from certify.model.noise import Noise
from certify.model.numbers import exact_text


def _stored_noise(noise: Noise) -> Literal["bernoulli"] | StoredNoise:
    if not noise.bernoulli:
        return StoredNoise(None, noise.sigma, noise.delta)
    return "bernoulli" if noise == BERNOULLI else StoredNoise("bernoulli", None, noise.delta)


def follower_to_data(settings: Settings) -> dict[str, Any]:
    """The value of an instance's key `follower`."""
    if isinstance(settings, NamedSettings):
        keys = {
            key: list(map(exact_text, value)) if isinstance(value, tuple) else exact_text(value)
            for key, value in settings.values
        }
    else:
        shorthand = checks_of(settings.kind).shorthand
        keys = encode(
            shorthand.of(settings) if shorthand else settings, {Settings: follower_to_data}
        )
    return {"kind": settings.kind} | keys


def _follower_key(settings: Settings) -> dict[str, Any]:
    keys = follower_to_data(settings)
    has_shorthand = settings.kind in FOLLOWERS and checks_of(settings.kind).shorthand
    return {keys.pop("kind"): keys} if has_shorthand else {"follower": keys}


def _with_ranges(instance: Instance, box: Box) -> dict[str, Any]:
    low, high = (
        instance_to_data(replace(instance, game=game, box=None)) for game in (box.lower, box.upper)
    )
    for key in MATRICES:
        rows = (zip(*pair, strict=True) for pair in zip(low[key], high[key], strict=True))
        low[key] = [[a if a == b else f"{a}..{b}" for a, b in row] for row in rows]
    return low | {"uncertainty": encode(StoredUncertainty(box.delta))}


def _in_coverage_form(instance: CoverageInstance) -> dict[str, Any]:
    keys = instance_to_data(instance.two_rows())
    stakes = (map(StoredStakes, *keys.pop(key)) for key in MATRICES)
    targets = tuple(map(StoredTarget, keys.pop("follower_actions"), *stakes))
    del keys["leader_actions"]
    return keys | {"security": encode(StoredCoverage("coverage", instance.game.resources, targets))}


def instance_to_data(instance: Instance) -> dict[str, Any]:
    if isinstance(instance, CoverageInstance):
        return _in_coverage_form(instance)
    if instance.box:
        return _with_ranges(instance, instance.box)
    game = instance.game
    stored = StoredInstance(
        instance.name,
        instance.leader_name,
        instance.follower_name,
        instance.unit,
        game.leader_actions,
        game.follower_actions,
        game.leader,
        game.follower,
        encode(instance.security) if instance.security else None,
        instance.horizon,
        None,
        _stored_noise(instance.noise) if instance.noise else None,
        instance.history,
        None if instance.attack == AttackKeys() else instance.attack,
    )
    return encode(stored) | (_follower_key(instance.follower) if instance.follower else {})
