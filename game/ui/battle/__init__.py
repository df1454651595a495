"""The battle screen: its panels, and the tools that turn clicks into answers."""
