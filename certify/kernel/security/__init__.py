"""Claims about a security game in coverage form. Their witnesses are linear in the targets."""
