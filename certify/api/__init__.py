"""The Python API: thin functions over the jobs. Users import them from `certify`."""
