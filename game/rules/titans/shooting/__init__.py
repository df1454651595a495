"""The Shooting phase, and overwatch."""
