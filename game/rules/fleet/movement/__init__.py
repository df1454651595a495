"""Courses, the Movement phase, and what ships do on contact."""
