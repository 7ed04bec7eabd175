"""An instance file: a game, a follower and their setting."""
