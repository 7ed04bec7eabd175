"""The regret of swap-hedge."""
