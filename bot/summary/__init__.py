"""The summariser. It only ever picks and shortens the author's own sentences.

`ranking` scores the sentences of a text, and `lines` makes each kind of line from the best of them.
"""

from bot.summary.benefit import benefit
from bot.summary.card_summary import best_summary
from bot.summary.consequences import caution, required_action
from bot.summary.feature_line import Offer, Writer, feature_line, offers_in, offers_of
from bot.summary.headings import plain_heading
from bot.summary.lead_ins import capitalised
from bot.summary.lines import (
    Summary,
    adds_to,
    better_line,
    feature_summary,
    if_good,
    post_line,
    post_lines,
    without_contents,
    without_default,
)
from bot.summary.lists import Contents, as_series, listing, with_items
from bot.summary.note_wording import COMPONENT, as_news
from bot.summary.ranking import Origin, Paragraph
from bot.summary.release_lines import announcement_line, preview_line
from bot.summary.tense import in_present
from bot.text.length import shortened

__all__ = [
    "COMPONENT",
    "Contents",
    "Offer",
    "Origin",
    "Paragraph",
    "Summary",
    "Writer",
    "adds_to",
    "announcement_line",
    "as_news",
    "as_series",
    "benefit",
    "best_summary",
    "better_line",
    "capitalised",
    "caution",
    "feature_line",
    "feature_summary",
    "if_good",
    "in_present",
    "listing",
    "offers_in",
    "offers_of",
    "plain_heading",
    "post_line",
    "post_lines",
    "preview_line",
    "required_action",
    "shortened",
    "with_items",
    "without_contents",
    "without_default",
]
