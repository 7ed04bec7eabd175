"""A game: its readers, its linear programs and its Stackelberg value."""
