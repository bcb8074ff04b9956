"""Importing Explods into the scene."""
