"""Frozen values: games, followers, attacks and certificates."""
