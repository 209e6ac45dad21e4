"""The parts of an upgrade brief. `bot.answers.upgrade` puts them together."""
