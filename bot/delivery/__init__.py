"""From a cursor to a platform: what is due, the queue and the sender."""
