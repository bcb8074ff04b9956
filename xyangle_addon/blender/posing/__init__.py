"""Posing objects and bones by XYZ or YXY angles."""
