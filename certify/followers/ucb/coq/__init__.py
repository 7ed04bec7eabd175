"""The claims about UCB, as Coq theorems."""
