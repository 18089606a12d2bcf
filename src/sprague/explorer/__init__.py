"""A game in the browser: a local server, its worker processes, and the page."""
