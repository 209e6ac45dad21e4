"""Where the names of earlier releases went. This table is all that keeps their import paths working."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any

# A released module, and its name today. A package takes the modules in it along, unless they are listed.
MODULES: dict[str, str] = {
    "bot.model.words": "bot.text.words",
    "bot.model.sentences": "bot.text.sentences",
    "bot.store.peek": "bot._retired.peek",
    "bot.sources.sharing": "bot.sources.parallel_map",
    "bot.sources.text": "bot.text.decoding",
    "bot.catalogue.search": "bot.search",
    "bot.catalogue.card": "bot.answers.card",
    "bot.catalogue.availability": "bot.answers.availability",
    "bot.catalogue.upgrade": "bot.answers.upgrade",
    "bot.catalogue.support": "bot.answers.support",
    "bot.catalogue.notes": "bot.answers.notes",
    "bot.catalogue.moves": "bot.answers.moves",
    "bot.catalogue.gate_check": "bot.check.gates",
    "bot.catalogue.gate_settings": "bot.check.gate_settings",
    "bot.catalogue.gate_paste": "bot.check.gate_paste",
    "bot.catalogue.diff": "bot.news.diff",
    "bot.catalogue.events": "bot.news.events",
    "bot.poller.news": "bot.news.from_poll",
    "bot.digest.select": "bot.news.select",
    "bot.digest.arrange": "bot.news.arrange",
    "bot.digest.gist": "bot._retired.digests",
    "bot.digest": "bot.delivery",
    "bot.outbox": "bot.delivery.sender",
    "bot.commands.desk": "bot.commands.core",
    "bot.poller.marks": "bot.poller.source_state",
    "bot.search.signs": "bot.search.scores",
    "bot.search.entry": "bot.search.indexed_feature",
    "bot.sources.prose.lead_ins": "bot.summary.lead_ins",
    "bot.sources.prose.summary_cues": "bot.summary.sentence",
    "bot.sources.prose.summary": "bot._retired.summaries",
    "bot.sources.prose.readme_openings": "bot._retired.summaries",
}

# A module of today, the released names that it no longer has, and "Name" or "module:Name" for each.
NAMES: dict[str, dict[str, str]] = {
    "bot.sources.parallel_map": {"shared_map": "parallel_map"},
    "bot.model.exchange": {"Desk": "Core"},
    "bot.commands.core": {"CommandDesk": "ChatCore"},
    "bot.commands.questions": {"as_command": "bot._retired.questions:as_command"},
    "bot.commands.library": {"Shelf": "StoredCatalogue"},
    "bot.poller.source_state": {"Mark": "SourceState"},
    "bot.commands.schedule": {"Wish": "ScheduleEdit"},
    "bot.search.scores": {"Signs": "Scores"},
    "bot.search.indexed_feature": {"Entry": "IndexedFeature"},
    "bot.search.query": {"Reading": "WordMeaning", "Reader": "QueryParser"},
    "bot.poller.reader": {"Reader": "SourceReader"},
    "bot.store.cursors": {"Reader": "Subscriber"},
    "bot.sources.records": {"Entry": "FileRecords"},
    "bot.news.arrange": {
        "Entry": "DigestLine",
        "Section": "bot.news.sections:Section",
        "GateNews": "bot.news.releases:GateNews",
        "Headline": "bot.news.releases:Headline",
    },
    "bot.check.gate_paste.outline": {"Block": "OpenKey"},
    "bot.check.gate_paste.lists": {"GateList": "PastedList"},
    "bot.chat.matrix.cross_signing": {"Identity": "SigningKeys"},
    "bot.search.verdict": {"Verdict": "SearchVerdict"},
    "bot.sources.prose.outline": {"Section": "PostSection"},
    "bot.chat.matrix.courier": {"Courier": "MatrixCourier"},
    "bot.chat.slack.buttons": {"Shelf": "LongCommands"},
    "bot.model.post": {"Claim": "RawMention"},
    "bot.sources.readme": {"read_readme": "bot._retired.summaries:read_readme"},
    "bot.summary.sentence": {
        name: f"bot.summary.length:{name}" for name in ("is_chinese", "joined", "room_for", "fitted")
    },
    "bot.catalogue.timeline": {"Record": "KepEvidence", "Claim": "AnnouncedStage"},
    "bot.catalogue.attribution.topics": {"Topics": "SigVocabulary"},
}

# What the released templates were given. An operator's copy may use these, so each is still passed.
TEMPLATE_VARIABLES = {
    "choose": "candidates command query suffix",
    "digest": "cadence catalogue digest direct threaded",
    "digest_on_demand": "catalogue digest empty end overview quiet sigs start",
    "doctor": "findings",
    "feature": "card catalogue related",
    "gates": "accepted blockers emulations faults listed others unread version",
    "help": "commands topic",
    "home": "catalogue subscription",
    "poll": "catalogue changes digest first mirror sources",
    "read": "catalogue others releases",
    "refusal": "command reason suggestion",
    "release": "catalogue is_out release sections sigs tally unconfirmed version",
    "sig": "posts releases sig",
    "sigs": "sigs",
    "status": "frozen health now sources subscriptions",
    "subscription_changed": "after asked before catalogue changed trouble who",
    "subscriptions": "catalogue overheard subscriptions",
    "upgrade": "brief catalogue gist sigs supports swapped",
    "upgrade_full": "brief catalogue sigs supports swapped",
    "versions": "asked ended rows",
}


def _todays(name: str) -> str | None:
    package, _, last = name.rpartition(".")
    if name in MODULES or not package:
        return MODULES.get(name)
    moved = _todays(package)
    return moved and f"{moved}.{last}"


def _renamed(module: str, name: str) -> Any:
    if name not in NAMES[module]:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    home, _, new_name = NAMES[module][name].rpartition(":")
    return getattr(import_module(home or module), new_name)


class _MovedModule(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        target = import_module(self.path)
        if hasattr(target, "__path__"):  # `from old import part` goes by the package's own name
            vars(module).update(__path__=[], __getattr__=partial(getattr, target))
        else:
            sys.modules[module.__name__] = target


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_renamed, module.__name__)
        super().exec_module(module)


class Finder:
    """Goes first in `sys.meta_path`, and passes on every module that the tables do not name."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if todays := _todays(name):
            return ModuleSpec(name, _MovedModule(name, todays))
        if name in NAMES and path:
            file = f"{path[0]}/{name.rpartition('.')[2]}.py"
            return spec_from_file_location(name, file, loader=_WithOldNames(name, file))
        return None
