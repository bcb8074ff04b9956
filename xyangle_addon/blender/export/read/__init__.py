"""Steps through the scene once, and gathers the facts that the later stages need."""
