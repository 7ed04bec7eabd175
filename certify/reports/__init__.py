"""A game's certificate for people: on the terminal, as a page and as a table."""
