"""SFF files, which hold a character's sprites and palettes."""
