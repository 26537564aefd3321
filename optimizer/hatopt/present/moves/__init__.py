"""A plan of moves in words: its rules, their reasons and its plays."""
