"""The regret of any learner under a guard."""
