"""Values on every tick as few polynomials."""
