"""The keys that choose a follower: an instance's `follower`, `--follower` and `--set`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from certify.followers.choice import Choice, own_keys_of
from certify.followers.table import DEFAULT_KIND, KINDS, follower_named, parameters_of
from certify.formats.numbers import quoted
from certify.formats.tree import Node
from certify.model.instance import Settings

Given = Mapping[str, Node]


def kind_of(node: Node, *others: str) -> str:
    return replace(node, value=node.name().replace("_", "-")).choice((*KINDS, *others))


def entries(node: Node) -> dict[str, Node]:
    """Of a mapping whose keys are checked later."""
    return node.fields([key.name() for key, _ in node.pairs()])


def read_follower(node: Node, own: Settings | None = None, given: Given | None = None) -> Choice:
    """A kind alone keeps what it can of `own`, and a mapping with its `kind` replaces it."""
    if node.form != "mapping":
        return chosen(own, kind_of(node), given or {})
    keys = entries(node)
    if "kind" not in keys:
        node.fail("`kind` is missing; write it as in {kind: epsilon-greedy, epsilon: 0.1}")
    kind = kind_of(keys.pop("kind"))
    follower, old = follower_named(kind), Choice.of(own) if own else None
    # Only what it builds on or wraps is kept, and only if the mapping is silent about it.
    names = own_keys.names if (own_keys := own_keys_of(follower)) else ("learner",)
    kept = None if old is None or keys.keys() & names else old
    kept = replace(kept, given=()) if kept and kept.name == kind else kept
    return chosen(chosen(kept, kind, keys), kind, given or {})


def _known(kind: str, own: Settings | None) -> list[str]:
    follower = follower_named(kind)
    names = [n for each in parameters_of(kind).values() for n in (each.name, each.synonym) if n]
    if keys := own_keys_of(follower):
        return [*keys.names, *names]
    if not follower.wraps:
        return names
    inner = _wrapped(own)
    return list(dict.fromkeys(["learner", *names, *_known(inner.name, inner)]))


def _wrapped(own: Settings | None) -> Choice:
    """A guard wraps the learner that the instance has."""
    old = Choice.of(own) if own else Choice()
    return _wrapped(old.base) if old.follower.wraps else old


def chosen(own: Settings | None, kind: str | None, given: Given) -> Choice:
    """`own` with another kind, other parameters, or both."""
    kind = kind or (own.kind if own else DEFAULT_KIND)
    old, follower, rest = Choice.of(own) if own else None, follower_named(kind), dict(given)
    values = dict(old.given) if old and old.name == kind else {}
    for name, parameter in parameters_of(kind).items():
        if key := next((key for key in (name, parameter.synonym) if key in rest), None):
            values[name] = parameter.rule(rest.pop(key))
    base: Settings | None = None
    if follower.wraps:
        learner = rest.pop("learner", None)
        inner = {key.removeprefix("learner."): node for key, node in rest.items()}
        base, rest = _wrapped(own), {}
        base = read_follower(learner, base, inner) if learner else chosen(base, None, inner)
        if learner and base.follower.wraps:
            learner.fail(f"a {kind} cannot wrap another")
    elif keys := own_keys_of(follower):
        base = (
            inner_old.base if own_keys_of((inner_old := _wrapped(own)).follower) is keys else None
        )
        nodes = {name: rest.pop(name) for name in keys.names if name in rest}
        if place := next(iter(nodes.values()), None):
            pairs = [(replace(node, value=name), replace(node)) for name, node in nodes.items()]
            within = place.key.rpartition(".")[0]
            base = keys.read(Node(pairs, place.source, place.line, "mapping", within), None, base)
    for key, node in rest.items():
        node.fail(
            f"{quoted(key)} is no parameter of {kind}; use one of: {', '.join(_known(kind, own))}"
        )
    return Choice(kind, tuple(sorted(values.items())), base)


def each_chosen(own: Settings | None, kinds: Sequence[str], given: Given) -> list[Choice]:
    """Each follower takes the parameters that it knows. One that none of them knows is an error."""
    if len(kinds) == 1:
        return [chosen(own, kinds[0], given)]
    known = {kind: _known(kind, own) for kind in kinds}
    names = dict.fromkeys(name for kind in kinds for name in known[kind])
    for key in given.keys() - names:
        given[key].fail(f"is no parameter of these followers; use one of: {', '.join(names)}")
    # `delta` and `alpha` are also a library's names for c. A follower's own parameter comes first.
    taken = parameters_of(*kinds)
    return [
        chosen(
            own,
            kind,
            {
                key: node
                for key, node in given.items()
                if key in known[kind] and (key in parameters_of(kind) or key not in taken)
            },
        )
        for kind in kinds
    ]


def takes_c(own: Settings | None) -> bool:
    return own is not None and "c" in _known(own.kind, own)


def with_c(own: Settings | None, c: Node) -> Settings:
    """`own` with this c if it has one, and otherwise the default follower with it."""
    return chosen(own if takes_c(own) else None, None, {"c": c}).simplest


def follower_of(written: Given, given: Given, *, is_final: bool) -> Settings | None:
    """From an instance's keys, and the overrides `ucb`, `c`, `follower` and `settings`.

    Unless it `is_final`, another follower will play, and may use a `c` that this one lacks.
    """
    if DEFAULT_KIND in written and "follower" in written:
        written["follower"].fail(f"`{DEFAULT_KIND}` is short for a follower too; keep one")
    rest = {key: given[key] for key in ("c",) if key in given}
    own: Settings | None = None
    short_keys = follower_named(DEFAULT_KIND).own_keys
    if short_keys and (short := given.get(DEFAULT_KIND) or written.get(DEFAULT_KIND)):
        own = short_keys.read(short, rest.pop("c", None), None)
    elif "follower" in written:
        own = read_follower(written["follower"])
    settings = entries(given["settings"]) if "settings" in given else {}
    if rest and (own is None or not (is_final or settings or "follower" in given)):
        own = with_c(own, rest.pop("c"))
    if "follower" in given:
        own = read_follower(given["follower"], own, rest | settings)
    elif rest or settings:
        own = chosen(own, None, rest | settings)
    return own and Choice.of(own).simplest
