"""The number of this release. Blender needs it in the manifest too, and a test compares them."""

VERSION = "0.3.0"
