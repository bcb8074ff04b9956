"""Putting an effect into a character, and taking it out again."""
