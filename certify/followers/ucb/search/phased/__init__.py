"""The search for the bounds of kernel/ucb/phased: those with noisy rewards or a history."""
