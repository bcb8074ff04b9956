"""Which sprite is drawn over which."""
