"""Shapes, sight, arcs, templates and routes on a flat table with heights. Knows no rule."""
