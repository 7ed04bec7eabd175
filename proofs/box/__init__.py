"""What the kernel relies on where payoffs are only known to lie in ranges."""
