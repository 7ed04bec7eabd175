"""The claims about UCB, in words and plots."""
