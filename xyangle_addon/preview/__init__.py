"""What the engines would draw, as pictures and as poses. Needs only numpy."""
