"""Claims about a UCB follower: the honeypot attack, and the bounds on any leader."""
