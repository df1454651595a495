"""From a hit to its casualties."""
