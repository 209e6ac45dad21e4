"""Which versions are out. A passed date proves nothing: some source has to say so."""

from collections.abc import Sequence
from dataclasses import replace

from bot.model.facts import Patch, Release
from bot.model.post import Post, PostKind
from bot.model.upgrade import ReleaseNotes


def reconcile_releases(
    scheduled: Sequence[Release], posts: Sequence[Post], changelogs: Sequence[ReleaseNotes]
) -> tuple[Release, ...]:
    """The schedule lags by weeks, so announcements and changelogs add to it."""
    releases = {release.version: release for release in scheduled}
    # Oldest last, so that the announcement itself wins over anything that later echoes it.
    for post in posts:
        if post.kind is PostKind.ANNOUNCEMENT and post.release:
            release = releases.get(post.release.release, Release(post.release.release))
            released = release.released or (post.published.date() if post.published else None)
            releases[release.version] = replace(release, released=released, name=post.name, url=post.url)
    for notes in changelogs:
        release = releases.setdefault(notes.version.release, Release(notes.version.release))
        if notes.version.patch and all(patch.version != notes.version for patch in release.patches):
            releases[release.version] = _with_patch(release, Patch(notes.version))
    return tuple(release for _, release in sorted(releases.items()))


def _with_patch(release: Release, patch: Patch) -> Release:
    upcoming = release.next_patch
    return replace(
        release,
        patches=tuple(sorted((*release.patches, patch), key=lambda patch: patch.version)),
        next_patch=upcoming if upcoming and upcoming.version > patch.version else None,
    )
