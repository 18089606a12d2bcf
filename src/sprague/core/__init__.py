"""Games, positions, answers, limits and errors: what every other layer speaks."""
