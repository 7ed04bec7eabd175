"""A market file, with the flags that override it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

from certify.contextual.market import (
    Change,
    LearnerName,
    Market,
    Platform,
    Radius,
    Seller,
    Strategy,
    Ties,
    Users,
    Vector,
    safe_radius,
)
from certify.formats.numbers import quoted
from certify.formats.tree import Node
from certify.formats.yaml_tree import read_yaml
from certify.model import job_limits, limits
from certify.model.errors import FieldError, InputError

KEYS = (
    *("kind", "name", "horizon", "theta", "users", "noise"),
    *("learner", "radius", "ties", "epochs", "sellers"),
)
_SELLER_KEYS = ("name", "features", "strategy", "by", "share", "reports", "in_stock", "change")
_STRATEGIES_WITH = {
    "by": ("inflate", "under-trigger"),
    "share": ("under-trigger",),
    "reports": ("fixed", "gradient"),
}


def _number(node: Node, low: int = -job_limits.MARKET_MAGNITUDE, high: int | None = None) -> float:
    value, high = node.number(), high or job_limits.MARKET_MAGNITUDE
    if not low <= value <= high:
        node.fail(f"must be from {low:,} to {high:,}")
    return float(value)


def _vector(node: Node, length: int | None = None) -> Vector:
    entries = node.items() if node.form == "list" else [node]
    if length is not None and len(entries) != length:
        node.fail(f"needs as many entries as theta, which has {length}")
    return tuple(map(_number, entries))


def _seller(node: Node, number: int, features: int) -> Seller:
    keys = node.fields(_SELLER_KEYS, required=("features",))
    name = keys["name"].text().strip() if "name" in keys else str(number)
    if not 0 < len(name) <= job_limits.LOG_NAME:
        keys["name"].fail(f"must have 1 to {job_limits.LOG_NAME} letters")
    strategy: Strategy = "truthful"
    if typed := keys.get("strategy"):
        strategy = replace(typed, value=typed.name().replace("_", "-")).choice(get_args(Strategy))
    for key, users in _STRATEGIES_WITH.items():
        if key in keys and strategy not in users:
            keys[key].fail(f"is only for `strategy: {'` or `'.join(users)}`")
    change = None
    if "change" in keys:
        later = keys["change"].fields(("round", "features"), required=("round", "features"))
        change = Change(later["round"].whole(), _vector(later["features"], features))
        if not 1 <= change.round <= limits.HORIZON:
            later["round"].fail("must be from 1 to 10^18")
    seller = Seller(
        name,
        _vector(keys["features"], features),
        strategy,
        _number(keys["by"], 0) if "by" in keys else Seller.by,
        _number(keys["share"], 0, 1) if "share" in keys else None,
        _vector(keys["reports"], features) if "reports" in keys else None,
        _number(keys["in_stock"], 0, 1) if "in_stock" in keys else 1.0,
        change,
    )
    if strategy == "gradient" and max(map(abs, seller.reports or seller.features)) > 1:
        keys.get("reports", keys["features"]).fail("a gradient seller's must be from -1 to 1")
    return seller


def _sellers(node: Node, features: int) -> tuple[Seller, ...]:
    if node.form != "list":
        node.fail("must be a list, with a line such as `- {features: [0.5]}` for each seller")
    sellers: dict[str, Seller] = {}
    for number, entry in enumerate(node.items(), 1):
        seller = _seller(entry, number, features)
        if sellers.setdefault(seller.name, seller) is not seller:
            entry.fail(f"two sellers are called {quoted(seller.name)}; rename one")
    return tuple(sellers.values())


def _noise(node: Node | None) -> tuple[float, bool]:
    """σ, and whether rewards are 0 or 1."""
    if node is None:
        return 0.0, False
    if node.form == "mapping":
        return _number(node.fields(("sigma",), required=("sigma",))["sigma"], 0), False
    if node.name().isalpha():
        return (0.5, True) if node.choice(("bernoulli", "none")) == "bernoulli" else (0.0, False)
    return _number(node, 0), False


def _radius(node: Node | None, market: Market) -> Radius:
    if node is None:
        return safe_radius(market.theta, market.sigma, market.horizon)
    if node.name().isalpha():
        node.choice(("growing",))
        return Radius(math.hypot(*market.theta), market.sigma)
    return Radius(_number(node, 0))


def market_from_tree(root: Node, overrides: Mapping[str, Node] | None = None) -> Market:
    keys = root.fields(KEYS, required=("theta", "sellers")) | dict(overrides or {})
    for name in ("horizon", "learner"):
        if name not in keys:
            root.fail(f"`{name}` is missing")
    if "kind" in keys:
        keys["kind"].choice(("market",))
    theta = _vector(keys["theta"])
    learner: LearnerName = keys["learner"].choice(get_args(LearnerName))
    ties: Ties = keys["ties"].choice(get_args(Ties)) if "ties" in keys else "random"
    users: Users = keys["users"].choice(get_args(Users)) if "users" in keys else "constant"
    try:
        market = Market(
            keys["horizon"].whole(),
            theta,
            _sellers(keys["sellers"], len(theta)),
            Platform(learner),
            users,
            *_noise(keys.get("noise")),
            epochs=keys["epochs"].whole() if "epochs" in keys else Market.epochs,
            name=keys["name"].text() if "name" in keys else None,
        )
    except FieldError as error:
        keys[error.key].fail(error.cause)
    return replace(market, platform=Platform(learner, _radius(keys.get("radius"), market), ties))


def read_market(path: Path, overrides: Mapping[str, Node] | None = None) -> Market:
    return market_from_tree(read_yaml(path), overrides)


def is_market(path: Path) -> bool:
    """A file that cannot be read is no market, so that the instance reader says what is wrong."""
    with suppress(InputError, OSError):
        if path.is_file() and path.stat().st_size <= job_limits.MARKET_BYTES:
            keys = {key.name() for key, _ in read_yaml(path).pairs()}
            return bool(keys & {"kind", "sellers"}) and "format" not in keys  # as a certificate has
    return False
