"""CNS expressions as trees."""
