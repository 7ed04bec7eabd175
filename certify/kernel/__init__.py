"""The trusted checker."""
