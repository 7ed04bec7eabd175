"""What holds of the game alone, against every follower."""
