"""Claims about a platform's log: whom its grim trigger must remove."""
