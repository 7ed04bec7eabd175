"""Claims about the game alone, whoever plays it."""
