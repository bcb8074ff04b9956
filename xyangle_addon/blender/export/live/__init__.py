"""The pictures of sprites: where each comes from, and its pixels."""
