"""Claims about ε-greedy."""
