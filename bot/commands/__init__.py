"""Text and a caller in, a Message out: the same on every platform."""
