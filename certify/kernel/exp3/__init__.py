"""Claims about EXP3."""
