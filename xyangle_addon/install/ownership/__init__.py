"""Finds which lines and files of a character are ours."""
