"""What a worker answers, one file for each part of the page."""
