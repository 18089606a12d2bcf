"""One description of a game's moves, its readers, and what can be told from it."""
