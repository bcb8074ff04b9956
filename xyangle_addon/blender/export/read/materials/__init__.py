"""What little is read from materials. Blender itself renders the rest."""
