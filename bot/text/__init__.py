"""Words, sentences and decoding."""
