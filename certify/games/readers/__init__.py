"""The files and keys that give a game."""
