"""From played code back to sprites in 3D, for Import CNS."""
