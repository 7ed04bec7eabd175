"""One file per job, joining the subjects."""
