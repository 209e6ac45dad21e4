from dataclasses import replace

from bot.sources.sigs import parse_groups
from tests.world import Person, catalogue

SIGS = b"""
sigs:
- dir: sig-node
  name: Node
  leadership:
    chairs: [{name: Ada Lovelace, github: ada}, {github: grace}]
  meetings:
  - {description: Bug Scrub, day: Friday, time: "noon", tz: Atlantis, frequency: monthly}
  - description: Regular SIG Meeting
    day: Tuesday
    time: "17:00"
    tz: PT (Pacific Time)
    frequency: weekly
    archive_url: https://example.org/agenda)
"""


def test_chairs_and_meetings_with_the_main_one_first_and_on_the_readers_clock(new_bot):
    new_bot.learn(replace(catalogue(), groups=tuple(parse_groups(SIGS))))
    said = new_bot.say("sig node", Person(zone="Asia/Tokyo"))
    assert "Chairs: Ada Lovelace and grace" in said
    assert (
        "• Regular SIG Meeting: Tuesday, 17:00 PT, weekly (Wed 10:00 Asia/Tokyo)\n"
        "• Bug Scrub: Friday, noon Atlantis, monthly\n"
    ) in said
    assert "17:00 PT, weekly\n" in new_bot.say("sig node", Person(zone="America/Vancouver"))
    assert new_bot.ask("sig node").data["meetings"][1]["agenda"] == "https://example.org/agenda"
