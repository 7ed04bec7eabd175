"""Find witnesses by any means. Nothing here is trusted."""
