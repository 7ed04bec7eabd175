"""A learner's log: read it, find an arm whose mean fell, bound the regret, and fit a game."""
