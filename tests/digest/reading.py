"""Digests as their readers see them."""

from itertools import pairwise

from bot.digest.compose import Composer
from bot.digest.edition import Edition, Overflow
from bot.message import Message
from bot.message.plain import plain
from bot.message.templates import Templates
from bot.model.readme import Readme
from bot.model.subscription import Cadence, Interests
from bot.news.cycle import merges
from bot.news.select import followed
from tests.cycle import with_cycle
from tests.finding import diff
from tests.world import catalogue, kep, page

TEMPLATES = Templates()
CLEAR = Readme(summary_score=5)  # so that its summary is shown
FULL = Edition(overflow=Overflow.NONE)
KEPS = [
    kep(
        1, "Widgets", "alpha 1.35", ["WidgetSpin"], summary="Lets a pod turn without a restart.", readme=CLEAR
    ),
    kep(2, "Disks", "beta 1.34", ["DiskHum"], sig="storage", summary="Volumes make a soothing noise."),
]
KNOWN = catalogue(KEPS, [page("WidgetSpin", "alpha 1.35 off"), page("DiskHum", "beta 1.34 on")])


def written(changes, known, *sigs, edition=None):
    interests = Interests(frozenset(sigs))
    wanted = [change for change in changes if followed(change, interests.sigs)]
    return Composer(TEMPLATES, lambda: known).digest(wanted, interests, Cadence.WEEKLY, True, edition)


def digest(states, *sigs):
    """Of all that happened from the first catalogue to the last."""
    return written([change for pair in pairwise(states) for change in diff(*pair)], states[-1], *sigs)


def merged(*notes, sig="node", issues=(), only=None):
    known = with_cycle(KNOWN, KEPS, issues, notes)
    return written([one for pull, one in merges(known).items() if not only or pull in only], known, sig)


def text(message):
    return plain(message, links=False)


def first_message(message):
    return text(Message(message.blocks))


def title(message):
    return message.blocks[0].text
