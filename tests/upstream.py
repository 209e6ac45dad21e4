"""A small made-up upstream, laid out as a mirror."""

import shutil
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path
from xml.sax.saxutils import escape

RAW = "raw.githubusercontent.com/kubernetes"
FEED = "kubernetes.io/feed.xml"
KEPS = f"{RAW}/enhancements/master/keps"
GATE_PAGES = f"{RAW}/website/main/content/en/docs/reference/command-line-tools-reference/feature-gates"
SCHEDULE = f"{RAW}/website/main/data/releases/schedule.yaml"
EOL = f"{RAW}/website/main/data/releases/eol.yaml"
SIGS = f"{RAW}/community/master/sigs.yaml"


def item(slug, day="2026-01-05", *, title=None, guid=None, body="Something happened."):
    """A feed item. It has no guid where `guid` is empty."""
    url = f"https://kubernetes.io/blog/{day.replace('-', '/')}/{slug}/"
    guid = url if guid is None else guid
    return (
        f"<item><title>{escape(slug if title is None else title)}</title><link>{url}</link>"
        f"<pubDate>{format_datetime(datetime.fromisoformat(day).replace(tzinfo=UTC))}</pubDate>"
        f"{f'<guid>{guid}</guid>' if guid else ''}<description>{escape(body)}</description></item>"
    )


def feed(*items):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<rss version="2.0"><channel><title>Blog</title>'
        f"<link>https://kubernetes.io/</link>{''.join(items)}</channel></rss>\n"
    )


def kep(number, *, status="implementable", alpha="v1.34", beta="v1.37", reviewer="ada"):
    return (
        f"title: Widget {number}\nkep-number: {number}\nowning-sig: sig-node\nreviewers: [{reviewer}]\n"
        f"status: {status}\nstage: alpha\nlatest-milestone: {alpha}\n"
        f"milestone:\n  alpha: {alpha}\n  beta: {beta}\nfeature-gates:\n  - name: Widget{number}\n"
    )


def kep_path(number, name="kep.yaml"):
    return f"{KEPS}/sig-node/{number}-widget/{name}"


def gate_page(name, *stages, removed=False):
    """Each stage is (stage, default, since)."""
    rows = "".join(
        f"- stage: {stage}\n  defaultValue: {default}\n  fromVersion: '{since}'\n"
        for stage, default, since in stages
    )
    return f"---\ntitle: {name}\nremoved: {removed}\nstages:\n{rows}---\nTurns on {name}.\n"


def gate_list(gates):
    """`gates` maps each name to its stages, as for `gate_page`."""
    return "".join(
        f"- name: {name}\n  versionedSpecs:\n"
        + "".join(
            f"  - default: {default}\n    preRelease: {stage}\n    version: '{since}'\n"
            for stage, default, since in stages
        )
        for name, stages in gates.items()
    )


def gate_list_path(release):
    folder = f"{RAW}/kubernetes/release-{release}/test/compatibility_lifecycle/reference"
    return f"{folder}/versioned_feature_list.yaml"


def schedule(*releases, patches=(), end_of_life="2027-02-28"):
    return "schedules:\n" + "".join(
        f"- release: {release}\n  releaseDate: 2025-08-27\n  endOfLifeDate: {end_of_life}\n"
        "  previousPatches:\n"
        + "".join(f"  - release: {patch}\n" for patch in patches if patch.startswith(f"{release}."))
        for release in releases
    )


class Upstream:
    def __init__(self, root: Path):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def remove(self, path):
        target = self.root / path
        shutil.rmtree(target) if target.is_dir() else target.unlink()

    def populate(self, keps=range(1, 5)):
        """One post, four KEPs in alpha, a gate page, v1.34 and SIG Node."""
        self.write(FEED, feed(item("first")))
        for number in keps:
            self.write(kep_path(number), kep(number))
        self.write(f"{GATE_PAGES}/Widget1.md", gate_page("Widget1", ("alpha", False, "1.34")))
        self.write(SCHEDULE, schedule("1.34"))
        self.write(EOL, "branches:\n- release: 1.30\n  finalPatchRelease: 1.30.14\n")
        self.write(SIGS, "sigs:\n- dir: sig-node\n  name: Node\n  label: node\n")
        return self
