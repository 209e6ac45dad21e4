"""Hold what the subscribers received against the promise."""

from collections import Counter

from tests.faults.newsroom import stories_in


def audit(newsroom, chat, excuses):
    """`excuses` says how many repeats the promise allows of each delivery key."""
    counts = Counter()
    for subscription in newsroom.subscriptions:
        posted = chat.messages(subscription.destination.id)
        distinct = {message.key: message for message in posted}
        told = Counter(number for message in distinct.values() for number in stories_in(message.text))
        owed = Counter(newsroom.owed_to(subscription))
        repeats = Counter(message.key for message in posted) - Counter(distinct.keys())
        queued = [(chat.label(key), reply) for key, reply in newsroom.queued(subscription.destination)]
        counts.update(
            owed=owed.total(),
            messages=len(distinct),
            replies=sum(bool(message.thread_ts) for message in distinct.values()),
            repeats=repeats.total(),
            lost=(owed - told).total() + sum(key not in distinct for key, _ in queued),
            unowed=(told - owed).total(),
            unexcused=(repeats - excuses).total(),
            misplaced=_misplaced(posted, queued),
        )
    return counts


def _misplaced(posted, queued):
    """Messages that are out of order or in the wrong thread. A repeat must directly follow its original."""
    places, parents, parent = {}, {}, None
    for key, is_reply in queued:
        places[key] = len(places)
        parents[key], parent = (parent, parent) if is_reply else (None, key)
    keys = {message.ts: message.key for message in posted}
    wrong, last = 0, -1
    for message in posted:
        in_order = places[message.key] - last in (0, 1)
        wrong += not in_order or keys.get(message.thread_ts) != parents[message.key]
        last = places[message.key]
    return wrong
