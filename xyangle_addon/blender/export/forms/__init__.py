"""Whether each object is drawn Live or as Frames, and its sprites in that form."""
