"""Flat faces that the engine turns: their poses, their pictures, and the check of those."""
