"""Linear programs, solved exactly. Nothing here is trusted."""
