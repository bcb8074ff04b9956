"""What XYangle adds to the scene: guides, the performing character and sprite planes."""
