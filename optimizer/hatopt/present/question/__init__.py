"""A game's question in words."""
