"""Claims about a learner's log: that an arm's mean fell, the regret, and a mean's range."""
