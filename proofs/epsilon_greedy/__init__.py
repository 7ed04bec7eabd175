"""The bounds against ε-greedy."""
