"""The table on screen: ground, terrain, pieces, overlays and effects."""
