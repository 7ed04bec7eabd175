"""Security games in coverage form: kernel/security/."""
