"""What holds of a UCB follower."""
