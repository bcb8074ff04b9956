"""Showing in the viewport what the game will draw, and saving it as a movie."""
