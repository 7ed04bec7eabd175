"""ε-greedy."""
