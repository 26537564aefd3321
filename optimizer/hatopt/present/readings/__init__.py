"""Reads the expressions of a game as words."""
