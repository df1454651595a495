"""The rule sets. They never import each other."""
