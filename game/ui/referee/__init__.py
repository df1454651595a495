"""Referee mode: a battle's pieces and damage, set by hand."""
