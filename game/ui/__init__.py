"""The window. The only package that imports pygame, and it names no rule set."""
