"""The search and the words that the followers with a regret bound share."""
