"""From an effect to the code that draws it."""
