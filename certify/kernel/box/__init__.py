"""Claims about the game alone, when its payoffs are only known to lie in ranges."""
