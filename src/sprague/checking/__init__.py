"""A contest program against Sprague, on generated positions."""
