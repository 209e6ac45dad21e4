"""Fetch a source's files: over HTTP or git, or from a mirror."""
