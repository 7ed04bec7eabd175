"""Each formula of the theory, once, for any kind of number."""
