"""Files and plain data, to and from the model."""
