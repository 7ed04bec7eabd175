"""The first paper's Table 1, played again."""
