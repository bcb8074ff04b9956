"""Finds free numbers and places in a character for the parts of an effect."""
