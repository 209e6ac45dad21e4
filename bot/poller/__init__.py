"""Fetch, parse, work out what is news, and store it all in one transaction."""

from bot.poller.poll import Poller, PollReport, SourceReport

__all__ = ["PollReport", "Poller", "SourceReport"]
