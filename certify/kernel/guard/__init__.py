"""Claims about any learner under a guard."""
