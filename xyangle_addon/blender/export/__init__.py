"""The export of a scene. `run.py` shows its stages in order."""
