"""Many battles at once, and their statistics."""
