"""The keys of an instance that describe the follower's rewards: `noise` and `history`."""

from fractions import Fraction

from certify.formats.tree import Node
from certify.model.instance import History
from certify.model.noise import Noise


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
