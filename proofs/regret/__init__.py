"""What the followers with a regret bound share."""
