"""`notes`: a version's release notes, or what has been merged for the next."""

from collections.abc import Sequence

from bot.answers.merges import merges_for
from bot.answers.note_lists import foremost, grouped, matching, merged_notes, published_notes
from bot.commands.arguments import UnknownSig, nearest, read_sigs
from bot.commands.release_words import latest_version, named_version, names_version
from bot.commands.request import Refusal, Request
from bot.model.catalogue import Catalogue
from bot.model.exchange import Reply
from bot.model.upgrade import ReleaseNotes
from bot.model.version import Version

_SHOWN = 25
_LIKENESS = 80  # of a word that finds nothing, to a SIG that it may be a slip for
_ROOM, _FULL_ROOM = 280, 2000  # characters of one note
_DRAFT = "https://github.com/kubernetes/sig-release/tree/master/releases/release-{}/release-notes"
_CHANGELOG = "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-{}.md"


def fits(request: Request) -> bool:
    return any(map(names_version, request.words)) or not _split(request.words, request.catalogue)[1]


def show(request: Request) -> Reply:
    version, rest = None, []
    for word in request.words:
        # A second version is a word to look for, as in "notes next 1.35 regression".
        if version is None and names_version(word):
            version = named_version(request, word)
        elif word.lower() not in ("full", "in", "kubernetes"):
            rest.append(word)
    sigs, words = _split(rest, request.catalogue)
    return answer(request, version, sigs, words, full="full" in map(str.lower, request.words))


def answer(
    request: Request,
    version: Version | None = None,
    sigs: Sequence[str] = (),
    words: Sequence[str] = (),
    full: bool = False,
) -> Reply:
    """Without a version, the next. A minor release means its first version, such as 1.34.0."""
    catalogue, latest = request.catalogue, latest_version(request)
    version = version or latest.plus(1)
    is_out = version.release <= latest
    patches = []
    if is_out:
        if version.patch is None:
            patches = _patches_with(catalogue, version, sigs, words)
        version = Version(version.major, version.minor, version.patch or 0)
        notes = published_notes(_published(catalogue, version), sigs)
    elif version.patch:
        raise Refusal(f"v{version.release} is not out, so it has no patches.", suggestion="notes next")
    else:
        version = version.release
        notes = merged_notes(catalogue, version, sigs)
    notes = matching(notes, words)
    shown = notes if full else foremost(notes, _SHOWN)
    listed = [
        {"text": n.text, "url": n.url, "sigs": n.sigs, "group": n.group, "lwkd_url": n.lwkd_url or None}
        for n in notes
    ]
    return request.reply(
        "notes",
        {"release": str(version), "out": is_out, "notes": listed},
        ok=bool(notes),
        version=version,
        state="out" if is_out else "merged",
        sigs=sigs,
        words=" ".join(words),
        count=len(notes),
        meant=nearest(" ".join(words), catalogue.sigs, _LIKENESS) if not notes else None,
        any_known=is_out or bool(merges_for(catalogue, version)),
        groups=grouped(shown),
        rooms={group: _FULL_ROOM if full or group == "urgent" else _ROOM for group, _ in grouped(shown)},
        patches=patches,
        patch_command=" ".join(["notes", *map(str, patches[-1:]), *sigs, *words]),
        more=len(notes) - len(shown),
        full_command=" ".join(["notes", str(version), *sigs, *words, "full"]),
        from_lwkd=any(note.lwkd_url for note in shown),
        draft=_DRAFT.format(version) if not all(note.lwkd_url for note in shown) else "",
        changelog=f"{_CHANGELOG.format(version.release)}#v{str(version).replace('.', '')}",
    )


def _patches_with(
    catalogue: Catalogue, minor: Version, sigs: Sequence[str], words: Sequence[str]
) -> list[Version]:
    return sorted(
        found.version
        for found in catalogue.changelogs
        if found.version.release == minor and found.version.patch
        if matching(published_notes(found, sigs), words)
    )


def _published(catalogue: Catalogue, version: Version) -> ReleaseNotes:
    if notes := next((found for found in catalogue.changelogs if found.version == version), None):
        return notes
    known = [found.version for found in catalogue.changelogs if found.version.release == version.release]
    if known:
        raise Refusal(
            f"The changelog has no v{version}. Its newest for v{version.release} is v{max(known)}.",
            suggestion=f"notes {max(known)}",
        )
    if not catalogue.changelogs:
        raise Refusal("I have not read any changelog yet. The first poll brings them.", suggestion="status")
    raise Refusal(
        f"I have not read the changelog of v{version.release}. It is at {_CHANGELOG.format(version.release)}"
    )


def _split(words: Sequence[str], catalogue: Catalogue) -> tuple[tuple[str, ...], Sequence[str]]:
    """The SIGs that the words begin with, and the words after them."""
    for count in range(len(words), 0, -1):
        try:
            return read_sigs(words[:count], catalogue), words[count:]
        except UnknownSig:
            continue
    return (), words
