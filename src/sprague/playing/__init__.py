"""A person against perfect play."""
