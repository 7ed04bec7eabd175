"""Find the witnesses about UCB by any means. Nothing here is trusted."""
