"""What a statement is, and how its steps are discharged."""
