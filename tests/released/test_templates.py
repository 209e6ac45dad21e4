"""The release's templates still work as an operator's overrides: all together, and each alone."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from bot.commands.desk import CommandDesk
from bot.digest.compose import Composer
from bot.message.overrides import check_overrides
from bot.message.plain import plain
from bot.message.templates import Templates
from bot.model.change import Change, ChangeKind
from bot.model.subscription import Cadence, Destination
from bot.model.version import Stage, Version
from bot.store.database import open_store
from tests.world import NOW, Person

TEMPLATES = Path(__file__).parent / "templates"
CHANNEL = Destination("slack", "T1", "C1")
# They are answered from the bundled snapshot.
COMMANDS = {
    "feature 1287": "KEP-1287",
    "feature user namespaces in 1.31": "UserNamespacesSupport",
    "feature pod security policy": "v1.25",
    "feature qqqq zzzz": "qqqq",
    "release 1.35 node": "KEP-1287",
    "digest node since 2025-12-15": "v1.35",
    "upgrade 1.33 1.35": "v1.35",
    "upgrade 1.34 1.35 full": "v1.35",
    "gates 1.35 SidecarContainers=false,ImageVolume=true,Nope=true": "Nope",
    "versions 1.35": "v1.35",
    "subscribe node storage": "SIG Storage",
    "subscribe node here": "SIG Node",
    "watch 1287": "KEP-1287",
    "subscriptions": "SIG Node",
    "unsubscribe all": "SIG Node",
    "subscribe": "subscribe",
    "sigs": "storage",
    "sig node": "SIG Node",
    "status": "snapshot",
    "help": "subscribe",
    "help upgrade": "upgrade",
}
V135 = Version(1, 35)
ABOUT = {"sigs": ("node",), "kep": 1287, "features": ("1287",), "version": V135}
NEWS = [
    Change(ChangeKind.POST, "post:a", "A quiet post", "https://blog.example/a", ("node",)),
    Change(ChangeKind.CVE, "cve:b", "CVE-2026-1: a hole", "https://cve.example/b", ("security",)),
    Change(ChangeKind.RELEASE, "release:1.35", "Kubernetes v1.35", version=V135, headline=True),
    Change(ChangeKind.SHIPPED, "shipped:c", "Resizing", stage=Stage.STABLE, **ABOUT),
    Change(ChangeKind.GATE_REMOVED, "gate-removed:d", "OldGate", gate="OldGate", **ABOUT),
]


@pytest.mark.parametrize("pattern", ["*", *sorted(path.name for path in TEMPLATES.iterdir())])
def test_released_templates_work_as_overrides(pattern, tmp_path, caplog):
    (folder := tmp_path / "overrides").mkdir()
    for path in TEMPLATES.glob(pattern):
        shutil.copy(path, folder)
    assert check_overrides(folder) == []
    templates = Templates(folder)
    with closing(open_store(f"sqlite:///{tmp_path}/bot.db")) as store:
        core = CommandDesk(store, templates, lambda: NOW)
        for command, expected in COMMANDS.items():
            if pattern == "*" or "parts" in pattern or command.split()[0][:3] in pattern:
                assert expected in plain(core.answer(command, Person(place=CHANNEL)).message), command
        assert core.home(Person()).message.blocks
        assert core.notice("greeting").blocks
        for direct in (True, False):
            digest = Composer(templates, core.catalogue).digest(
                NEWS, frozenset({"all"}), frozenset(), Cadence.WEEKLY, direct
            )
            text = "".join(map(plain, (digest, *digest.thread)))
            assert all(words in text for words in ("A quiet post", "CVE-2026-1", "KEP-1287", "OldGate"))
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
