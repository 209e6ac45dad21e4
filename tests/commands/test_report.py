from bot.message import Kind
from tests.commands.next_release import in_cycle  # noqa: F401


def sections(reply):
    return dict(part.split("\n\n", 1) for part in reply.data["markdown"].split("\n## ")[1:])


def test_a_year_in_markdown(bot):
    reply = bot.ask("report storage 2025")
    assert reply.data["markdown"].startswith("# SIG Storage in 2025\n")
    shipped, planned, slipped, waiting, wrong = sections(reply).values()
    assert "- **Alpha in v1.35:** Spinning disks · [KEP-2](https://kep.k8s.io/2)" in shipped
    assert "Nothing more is planned" in planned
    assert "**Beta, due in v1.35:** Quiet disks" in slipped
    assert "**Alpha since v1.28:** Quiet disks" in waiting
    assert "Spinning" not in waiting
    assert "says beta in v1.35, but its gate is still alpha." in wrong
    assert "says beta in v1.32, but its gate became beta in v1.33." in wrong


def test_what_is_merged_is_still_only_planned(bot):
    reply = bot.ask("report storage 2026")
    assert [(each["kep"], each["state"]) for each in reply.data["features"]] == [
        (2, "planned"),
        (4, "planned"),
    ]
    assert "Nothing changed stage" in sections(reply)["Shipped"]


def test_chat_gets_the_source_on_request(bot):
    reply = bot.ask("report storage")
    button = reply.message.blocks[-1]
    assert (button.kind, button.command) == (Kind.BUTTON, "report storage 2025 markdown")
    assert bot.say(button.command) + "\n" == reply.data["markdown"]


def test_bad_input_is_named(bot):
    assert "Name one SIG" in bot.say("report")
    assert "Name one SIG" in bot.say("report all")
    assert "no Kubernetes release in 1999" in bot.say("report storage 1999")
    assert "Did you mean `storage`" in bot.say("report strage 2025")
