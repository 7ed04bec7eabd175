"""What the kernel relies on when it reads a learner's log."""
