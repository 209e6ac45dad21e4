def listed(reply):
    return [(found["kep"], found["stage"], found["state"]) for found in reply.data["features"]]


def test_the_latest_release_by_sig(bot):
    assert listed(bot.ask("release")) == [(1, "stable", "shipped"), (2, "alpha", "shipped")]
    assert "SIG Storage\n• Alpha: Spinning disks · KEP-2" in bot.say("release")


def test_one_sig_in_any_order(bot):
    assert listed(bot.ask("release SIG-Node, V1.35.2")) == [(1, "stable", "shipped")]


def test_a_version_that_is_not_out_lists_plans_as_plans(bot):
    assert listed(bot.ask("release 1.36")) == [(2, "beta", "planned")]
    said = bot.say("release next")
    assert "v1.36 is not out" in said
    assert "Planned beta: Spinning disks" in said


def test_bad_versions_are_named(bot):
    assert "`135` is not a Kubernetes version" in bot.say("release 135")
    assert "upgrade 1.33 1.35" in bot.say("release 1.35 1.33")


def test_a_bare_version_means_its_release(bot):
    assert [bot.ask(text).data["release"] for text in ("1.34", "What’s new in v1.35?")] == ["1.34", "1.35"]
