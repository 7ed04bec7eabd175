"""The settings of swap-hedge."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.regret.settings import Ranged
from certify.model.errors import FieldError
from certify.model.numbers import decimal_text


@dataclass(frozen=True, kw_only=True)
class SwapHedge(Ranged):
    """Keeps one row of exponential weights per action, each with the learning rate η.

    Row j proposes Q_jk ∝ exp(−η·A_jk). The learner draws y from the p with p = p·Q, and adds
    p_j·(1 − reward)/p_y to A_jy for every j.
    """

    eta: Fraction

    kind = "swap-hedge"

    def __post_init__(self) -> None:
        Ranged.__post_init__(self)
        if self.eta <= 0:
            raise FieldError("follower.eta", "must be above 0")

    @property
    def description(self) -> str:
        return f"swap-hedge with eta = {decimal_text(self.eta)}"
