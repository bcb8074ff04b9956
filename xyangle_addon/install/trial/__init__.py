"""Try It, which plays an effect in a temporary copy of the character."""
