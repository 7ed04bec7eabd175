"""The owner's limits on the leader's gain and on her own loss, per round."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from certify.formats.tree import Node
from certify.kernel.gain import gain_within, loss_within
from certify.kernel.game.bounds import bases
from certify.kernel.values import Certificate
from certify.model.numbers import short

# Each gate's test, what a leader would do to fail it, and the bound that it passes on.
_GATES = {
    "max_gain": (gain_within, "gain", "ceiling"),
    "max_loss": (loss_within, "cost the learner", "follower_at_least"),
}
_HOLDS = {
    "certain": "",
    "probability": ", with the chance given above",
    "expectation": ", on average over runs",
}


@dataclass(frozen=True)
class Gates:
    limits: Mapping[str, Fraction]  # by `max_gain` and `max_loss`

    @staticmethod
    def read(given: Mapping[str, Node]) -> "Gates":
        return Gates({name: node.number() for name, node in given.items()})

    def _answers(self, certificate: Certificate) -> dict[str, bool | None]:
        return {name: _GATES[name][0](certificate, most) for name, most in self.limits.items()}

    def passes(self, certificate: Certificate) -> bool | None:
        """A gate that fails outranks one that is open, which is None."""
        answers = self._answers(certificate).values()
        return False if False in answers else None if None in answers else True

    def sentences(self, certificate: Certificate) -> Iterator[str]:
        for name, passes in self._answers(certificate).items():
            _, does, bound = _GATES[name]
            answer = "is open: the bounds do not settle it"
            if passes is not None and certificate.bounds:
                basis = bases(certificate.instance, certificate.bounds.basis)
                holds = _HOLDS[getattr(basis, bound if passes else "floor")]
                answer = (
                    f"{'passes: no' if passes else 'fails: a'} leader can {does} more than that "
                    f"per round{holds}"
                )
            yield f"--{name.replace('_', '-')} {short(self.limits[name])} {answer}."
