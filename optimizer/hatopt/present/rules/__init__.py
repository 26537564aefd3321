"""Each kind of rule, told in one place: its statement, its reason and one player's working."""
