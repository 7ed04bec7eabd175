"""A certificate of a security game in coverage form, whose stakes may be ranges."""

from dataclasses import dataclass
from typing import Any, Literal

from certify.formats.decoder.box import MATRICES, decode_with_box, instance_with_box
from certify.formats.decoder.instance import instance_from_data
from certify.formats.decoder.shapes import decode
from certify.kernel.game.values import Bounds
from certify.kernel.security.values import CoverageBoxCertificate, CoverageCertificate
from certify.kernel.values import Certificate
from certify.model.coverage import STATES, in_coverage_form
from certify.model.errors import FieldError, InputError
from certify.model.instance import Instance

PLAYERS = ("defender", "attacker")


@dataclass(frozen=True)
class StoredStakes:
    covered: str
    uncovered: str


@dataclass(frozen=True)
class StoredTarget:
    name: str
    defender: StoredStakes
    attacker: StoredStakes


@dataclass(frozen=True)
class StoredCoverage:
    form: Literal["coverage"]
    resources: int
    targets: tuple[StoredTarget, ...]


def _instance(data: dict[str, Any]) -> Instance:
    """The stakes are read as the cells of two matrices are."""
    keys = dict(data)
    stored: StoredCoverage = decode(keys.pop("security"), StoredCoverage, "instance.security")
    spelt: dict[str, Any] = {
        key: [[getattr(getattr(t, player), state) for t in stored.targets] for state in STATES]
        for key, player in zip(MATRICES, PLAYERS, strict=True)
    }
    spelt |= {"leader_actions": STATES, "follower_actions": [t.name for t in stored.targets]}
    if listed := sorted(keys.keys() & spelt):
        raise InputError(f"instance: a game in coverage form has no `{listed[0]}`")
    read = instance_with_box if "uncertainty" in keys else instance_from_data
    try:
        return in_coverage_form(read(keys | spelt), stored.resources)
    except FieldError as error:
        raise InputError(f"instance: {error}") from None


def decode_any_form(body: dict[str, Any]) -> Certificate:
    """Its instance has `security` or `uncertainty`, or both."""
    keys = body["instance"]
    is_coverage = isinstance(keys.get("security"), dict) and "form" in keys["security"]
    if "uncertainty" in keys and is_coverage:
        return decode_with_box(body, CoverageBoxCertificate, _instance)
    if "uncertainty" in keys:
        return decode_with_box(body)
    shape = CoverageCertificate if is_coverage else Certificate
    instance = _instance if is_coverage else instance_from_data
    read: Certificate = decode(body, shape, special={Instance: instance, Bounds: dict})
    return read
