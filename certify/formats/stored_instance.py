"""The instance inside a certificate: the instance file's keys, in one strict spelling."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from certify.formats.codec import decode, encode
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.model.errors import FieldError, InputError
from certify.model.game import Game, Matrix
from certify.model.instance import AttackKeys, History, Instance, Noise, Settings
from certify.model.security import Security


@dataclass(frozen=True)
class StoredNoise:
    kind: Literal["bernoulli"] | None
    sigma: Fraction | None
    delta: Fraction


@dataclass(frozen=True)
class StoredInstance:
    name: str | None
    leader_actions: tuple[str, ...] | None
    follower_actions: tuple[str, ...] | None
    leader_payoffs: Matrix
    follower_payoffs: Matrix
    security: Security | None
    horizon: int | None
    noise: Literal["bernoulli"] | StoredNoise | None
    history: History | None
    attack: AttackKeys | None


_BERNOULLI = Noise(Fraction(1, 2), bernoulli=True)


def _stored_noise(noise: Noise) -> Literal["bernoulli"] | StoredNoise:
    if not noise.bernoulli:
        return StoredNoise(None, noise.sigma, noise.delta)
    return "bernoulli" if noise == _BERNOULLI else StoredNoise("bernoulli", None, noise.delta)


def _noise(stored: str | StoredNoise) -> Noise:
    if isinstance(stored, str):
        return _BERNOULLI
    if (stored.kind is None) == (stored.sigma is None):
        raise FieldError("noise", "must hold either `sigma` or `kind`")
    sigma = _BERNOULLI.sigma if stored.sigma is None else stored.sigma
    return Noise(sigma, stored.delta, bernoulli=bool(stored.kind))


def _follower_to_data(settings: Settings) -> dict[str, Any]:
    return {settings.kind: encode(checks_of(settings.kind).shorthand.of(settings))}


def instance_to_data(instance: Instance) -> dict[str, Any]:
    game = instance.game
    stored = StoredInstance(
        instance.name,
        game.leader_actions,
        game.follower_actions,
        game.leader,
        game.follower,
        instance.security,
        instance.horizon,
        _stored_noise(instance.noise) if instance.noise else None,
        instance.history,
        None if instance.attack == AttackKeys() else instance.attack,
    )
    return encode(stored) | (_follower_to_data(instance.follower) if instance.follower else {})


def instance_from_data(data: dict[str, Any]) -> Instance:
    keys, follower = dict(data), None
    try:
        for kind in [kind for kind in FOLLOWERS if kind in keys][:1]:
            shorthand = checks_of(kind).shorthand
            follower = decode(keys.pop(kind), shorthand, f"instance.{kind}").settings()
        stored: StoredInstance = decode(keys, StoredInstance, "instance")
        names = stored.leader_actions, stored.follower_actions
        game = Game(stored.leader_payoffs, stored.follower_payoffs, *names)
        if stored.security and stored.security.game() != game:
            raise FieldError("security", "does not expand to the matrices and names beside it")
        noise = None if stored.noise is None else _noise(stored.noise)
        attack = stored.attack or AttackKeys()
        return Instance(
            game,
            stored.name,
            stored.horizon,
            follower,
            noise,
            stored.history,
            attack,
            stored.security,
        )
    except FieldError as error:
        raise InputError(f"instance: {error}") from None
