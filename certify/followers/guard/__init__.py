"""Any learner under a guard."""
