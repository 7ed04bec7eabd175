"""The learner with low swap regret."""
