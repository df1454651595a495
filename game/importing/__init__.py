"""Army lists and maps from other programs, made into army and scenario files."""
