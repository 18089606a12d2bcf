"""The type of a rule's position, inferred from its IR. It is a guess, on which no answer rests."""
