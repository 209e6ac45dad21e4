from tests.slack_standin import HISTORY_SCOPES, Status


def failures(platform):
    return {finding.subject: finding.remedy for finding in platform.check() if not finding.ok}


def test_an_app_made_from_the_manifest_passes(connect, slack):
    findings = connect("socket", start=False).check()

    assert all(finding.ok for finding in findings)
    assert findings[0].detail == "@k8sbot in Example"
    assert "may repeat" in findings[-1].detail
    assert not slack.sockets


def test_with_the_history_scopes_nothing_may_repeat(connect, slack):
    platform = connect(start=False)

    def warnings():
        return [finding.detail for finding in platform.check() if "may repeat" in finding.detail]

    slack.scopes.add("channels:history")
    assert [detail.partition(",")[0] for detail in warnings()] == ["without groups:history"]

    slack.scopes |= HISTORY_SCOPES
    assert warnings() == []
    assert [(finding.subject, finding.ok) for finding in platform.check()][-1] == ("Slack scopes", True)


def test_each_bad_token_has_its_remedy(connect):
    found = failures(connect("socket", start=False, bot_token="xoxb-old", app_token="xapp-old"))
    assert "OAuth & Permissions" in found["SLACK_BOT_TOKEN"]
    assert "connections:write" in found["SLACK_APP_TOKEN"]


def test_a_missing_scope_fails_only_if_it_is_needed(connect, slack):
    slack.scopes -= {"chat:write", "users:read"}

    assert failures(connect(start=False)) == {
        "Slack scope chat:write": "add chat:write under OAuth & Permissions, then reinstall the app"
    }
    assert "Slack scope users:read" in failures(connect(start=False, admins_only=True))


def test_an_outage_is_not_blamed_on_the_token(connect, slack):
    slack.fail(Status(503), method="auth.test")
    assert "check the network" in failures(connect(start=False))["SLACK_BOT_TOKEN"]
