"""Making and changing pixels, with numpy alone."""
