"""Replies that open with the answer to what a plain question asked."""
