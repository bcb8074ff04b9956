"""Turns generated pictures into sprites: their blend, layers, resolution and palettes.

Until they are layered, pictures are premultiplied sRGB bytes. The colour P and the alpha a give
P + (1 - a) * D over a stage of colour D. Where a picture glows, P is greater than a.
"""
