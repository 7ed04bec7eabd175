"""Markets and audits, in words and pages."""
