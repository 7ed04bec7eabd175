"""What holds of the grim triggers."""
