"""Scenarios in the making: the editor's draft, the generator of fair tables, and quick battles."""
