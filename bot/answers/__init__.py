"""Cards, briefs and lists: every decision that a reply needs."""
