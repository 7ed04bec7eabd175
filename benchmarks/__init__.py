"""Measurements of speed, memory and tightness. docs/benchmarks.md has the current figures."""
