"""Turn the change log into each subscriber's messages."""
