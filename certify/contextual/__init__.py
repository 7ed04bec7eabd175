"""Strategic linear contextual bandits. The learners named here are public."""

from certify.contextual.learners import GGTM, Greedy, LinUCB, Mechanism3, OptGTM, Uniform

__all__ = ["GGTM", "Greedy", "LinUCB", "Mechanism3", "OptGTM", "Uniform"]
