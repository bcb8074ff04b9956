"""An effect as sampled tracks, with its draw order and curve fitting."""
