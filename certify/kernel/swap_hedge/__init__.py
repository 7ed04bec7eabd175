"""Claims about swap-hedge, the learner with low swap regret."""
