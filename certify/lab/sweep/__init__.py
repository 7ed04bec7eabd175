"""Certified and simulated figures over a grid."""
