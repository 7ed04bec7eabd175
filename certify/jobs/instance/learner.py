"""The keys of an instance that describe the follower: `ucb`, `noise` and `history`."""

from fractions import Fraction
from typing import get_args

from certify.formats.tree import Node
from certify.kernel.ucb.settings import Clock, Library, Ucb
from certify.model.instance import History, Noise

# Each library's bonus is its parameter times √(2·ln pulls / N). SMPyBandits' is fixed at 1.
LIBRARY_PARAMETERS: dict[Library, str | None] = {
    "river": "delta",
    "mabwiser": "alpha",
    "smpybandits": None,
}


def read_c(node: Node) -> tuple[Fraction, Fraction]:
    if node.form != "list":
        return node.square(), node.square()
    ends = node.items()
    if len(ends) != 2 or ends[0].square() > ends[1].square():
        node.fail("a range has two ends, from low to high, such as [0.12, 0.14]")
    return ends[0].square(), ends[1].square()


def read_ucb(node: Node, c: Node | None) -> Ucb:
    """`c` overrides the node's own, and keeps its clock."""
    keys = node.fields(("c", "clock", "library", "delta", "alpha"))
    if "library" not in keys:
        keys = node.fields(("c", "clock", "library"), required=() if c else ("c",))
        clock: Clock = keys["clock"].choice(get_args(Clock)) if "clock" in keys else "round"
        return Ucb(read_c(c or keys["c"]), clock)
    library = keys.pop("library").choice(LIBRARY_PARAMETERS)
    parameter = LIBRARY_PARAMETERS[library]
    for key in keys:
        if key != parameter:
            takes = f"takes only `{parameter}`" if parameter else "takes no parameter"
            keys[key].fail(f"`library: {library}` sets c and the clock, and {takes}")
    if c:
        return Ucb(read_c(c), "pulls")
    square = 2 * (keys[parameter].square() if parameter in keys else Fraction(1))
    return Ucb((square, square), "pulls", library)


def read_noise(node: Node) -> Noise:
    keys = node.fields(("sigma", "delta", "kind")) if node.form == "mapping" else {"kind": node}
    if "kind" in keys and keys["kind"].text().strip().lower() != "bernoulli":
        keys["kind"].fail("write `bernoulli` for 0/1 rewards, or {sigma: 0.01, delta: 0.05}")
    if "kind" not in keys and "sigma" not in keys:
        node.fail("`sigma` is missing")
    sigma = keys["sigma"].number() if "sigma" in keys else Fraction(1, 2)
    delta = keys["delta"].number() if "delta" in keys else Noise.delta
    return Noise(sigma, delta, bernoulli="kind" in keys)


def read_history(node: Node) -> History:
    keys = node.fields(("counts", "means"), required=("counts", "means"))
    return History(
        tuple(count.whole() for count in keys["counts"].items()),
        tuple(mean.number() for mean in keys["means"].items()),
    )
