"""The Python API: thin functions over the workflows. Users import them from `certify`."""
