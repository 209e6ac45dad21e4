"""Transports that fetch upstream files, and one pure parser for each source."""
