"""The catalogue, and the way from a rule or a spec to a game with the best engine."""
