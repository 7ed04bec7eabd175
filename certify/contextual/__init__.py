"""Strategic linear contextual bandits: learners and sellers."""
