"""The searches for a security game in coverage form."""
