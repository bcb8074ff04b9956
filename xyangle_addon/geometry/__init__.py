"""Rotations and projection. Needs only numpy."""
