"""The regret of EXP3."""
