"""Released functions that the bot no longer calls. `bot._moved` keeps their import paths."""
