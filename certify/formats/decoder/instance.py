"""The instance inside a certificate: the instance file's keys, in one strict spelling."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, Literal

from certify.formats.decoder.shapes import decode
from certify.kernel.followers import FOLLOWERS, checks_of
from certify.model.errors import FieldError, InputError
from certify.model.game import Game, Matrix
from certify.model.instance import AttackKeys, History, Instance, Settings

if TYPE_CHECKING:
    from certify.formats.decoder.noise import StoredNoise
else:
    StoredNoise = Annotated[dict, "certify.formats.decoder.noise:StoredNoise"]
_FOLLOWER = "certify.formats.decoder.follower:follower_from_data"


@dataclass(frozen=True)
class StoredInstance:
    name: str | None
    leader_name: str | None
    follower_name: str | None
    unit: str | None
    leader_actions: tuple[str, ...] | None
    follower_actions: tuple[str, ...] | None
    leader_payoffs: Matrix
    follower_payoffs: Matrix
    security: dict[str, Any] | None
    horizon: int | None
    follower: Settings | None
    noise: Literal["bernoulli"] | StoredNoise | None
    history: History | None
    attack: AttackKeys | None


def _instance(keys: dict[str, Any]) -> Instance:
    follower, security, noise = None, None, None
    for kind in keys.keys() & FOLLOWERS:
        if (shorthand := checks_of(kind).shorthand) and not follower and "follower" not in keys:
            follower = decode(keys.pop(kind), shorthand, f"instance.{kind}").settings()
    special = {Settings: resolve_name(_FOLLOWER)} if "follower" in keys else {}
    stored: StoredInstance = decode(keys, StoredInstance, "instance", special)
    names = stored.leader_actions, stored.follower_actions
    game = Game(stored.leader_payoffs, stored.follower_payoffs, *names)
    if stored.security is not None:
        from certify.model.security import Security

        security = decode(stored.security, Security, "instance.security")
        if security.game() != game:
            raise FieldError("security", "does not expand to the matrices and names beside it")
    if stored.noise is not None:
        from certify.formats.decoder.noise import noise_of

        noise = noise_of(stored.noise)
    setting = stored.horizon, follower or stored.follower, noise, stored.history
    attack, words = stored.attack or AttackKeys(), (stored.leader_name, stored.follower_name)
    return Instance(game, stored.name, *setting, attack, security, None, *words, stored.unit)


def instance_from_data(data: dict[str, Any]) -> Instance:
    try:
        return _instance(dict(data))
    except FieldError as error:
        raise InputError(f"instance: {error}") from None
