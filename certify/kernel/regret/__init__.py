"""What the followers that are certified through their regret share."""
