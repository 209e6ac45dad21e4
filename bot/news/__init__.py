"""The kinds of change, how each is found, and where it stands in a digest."""
