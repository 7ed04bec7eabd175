"""The two certified defences, for use in production. They import no solver and no compiler.

A certificate is about the rule in exact arithmetic, which these classes follow in floats. It needs
a reward for every choice before the next one, and an opponent who cannot predict the draws.
"""

from certify.defences.guard import Guard
from certify.defences.swap_hedge import SwapHedge

__all__ = ["Guard", "SwapHedge"]
