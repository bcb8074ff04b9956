"""Decides whether each object is drawn Live or as Frames, and tells the author why."""
