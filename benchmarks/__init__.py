"""Measurements of the course. docs/speed.md gives the method and the results."""
