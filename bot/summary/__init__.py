"""The summariser. It only ever picks and shortens the author's own sentences.

`ranking` scores the sentences of a text, and `lines` makes each kind of line from the best of them.
"""

from bot.summary.consequences import caution, consequence
from bot.summary.length import shortened
from bot.summary.lines import Summary, feature_summary, listing, post_line, tally, with_items
from bot.summary.ranking import Origin, Paragraph

__all__ = [
    "Origin",
    "Paragraph",
    "Summary",
    "caution",
    "consequence",
    "feature_summary",
    "listing",
    "post_line",
    "shortened",
    "tally",
    "with_items",
]
