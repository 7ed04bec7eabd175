"""One file per job, joining the layers."""
