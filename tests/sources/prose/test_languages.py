import pytest

from bot.catalogue.attribution import attribute
from bot.cli.output import report_error
from bot.cli.read import read_reply
from bot.config import load_settings
from bot.message.plain import plain
from bot.model.facts import Group
from bot.sources.anyfile import read_any
from tests.shared import BEFORE_1_37, SHARED, needs_shared

LAYOUT = """# {0} v1.50: Owl
## {1}
### Naps
[KEP #7001](https://kep.k8s.io/7001)
## {2}
### Alarms
[KEP #7002](https://kep.k8s.io/7002)
## {3}
### {4}
[KEP #7003](https://kep.k8s.io/7003)
"""
GERMAN = """# Kubernetes v1.50: Eule

Mit dieser Ausgabe können Pods nachts schlafen und geben dabei ihren Speicher zurück, was in großen Clustern
viel Geld spart. Außerdem wurden mehrere alte Schnittstellen entfernt, die schon lange niemand mehr braucht.

## Beta Features
### Schlafende Pods
[KEP #7001](https://kep.k8s.io/7001)
"""


def stages(data):
    (article,) = read_any(data, "post.md")
    return {(claim.keps[0], claim.stage) for claim in article.claims if claim.keps and claim.stage}


@pytest.mark.parametrize(
    "terms",
    [
        ("Kubernetes", "进阶至稳定阶段的特性", "Beta 阶段的新特性", "弃用与移除", "移除闹钟"),
        ("Kubernetes", "安定版に昇格する機能", "ベータの新機能", "非推奨と削除", "目覚ましの削除"),
        ("쿠버네티스", "안정 단계로 승격된 기능", "베타의 새로운 기능", "사용 중단 및 제거", "알람 제거"),
    ],
)
def test_a_translated_announcement_has_its_stages(terms):
    assert stages(LAYOUT.format(*terms).encode()) == {(7001, "stable"), (7002, "beta"), (7003, "removed")}


@needs_shared
@pytest.mark.parametrize("language", ["zh", "ja", "ko"])
def test_a_real_translation_reads_as_the_english_post_does(language):
    english = next(
        BEFORE_1_37.glob("raw*/kubernetes/website/main/content/en/blog/_posts/2026/*36-release/*.md")
    )
    translated = (SHARED / "posts" / f"v1.36-announcement-{language}.md").read_bytes()
    assert stages(translated) == stages(english.read_bytes())
    assert "70" in read_any(translated, "post.md")[0].post.summary


def test_read_says_so_of_a_language_that_it_cannot_read(tmp_path):
    (tmp_path / "post.md").write_text(GERMAN, encoding="utf-8")
    reply = read_reply(load_settings(), str(tmp_path / "post.md"))
    assert "One post is in another language" in plain(reply.message)
    assert (reply.data["posts"][0]["readable"], reply.data["posts"][0]["features"]) == (False, [])


@pytest.mark.parametrize(("charset", "title"), [("gbk", "休眠的节点"), ("shift_jis", "眠るノード")])
def test_a_page_is_read_in_the_charset_that_it_declares(charset, title):
    page = f'<!doctype html><meta charset="{charset}"><h1>{title}</h1><p>Text.</p>'
    assert read_any(page.encode(charset), "page.html")[0].post.title == title


def test_a_line_of_credit_is_clue_enough():
    articles = read_any(b"# Something small\n\nThis work was done by SIG Node.", "post.md")
    assert attribute(articles, [], [Group("node", "Node"), Group("apps", "Apps")])[0].sigs == ("node",)


def test_escape_codes_in_an_error_page_never_reach_the_terminal(capsys):
    with pytest.raises(ValueError, match="error page") as refusal:
        read_any(b"<html><title>404 \x1b[31mGone\x1b]0;x\x07 &#27;c\xc2\x9b2J</title>", "page.html")
    report_error(str(refusal.value), as_json=False)
    shown = capsys.readouterr().err
    assert "404 Gone" in shown and shown.strip().isprintable()


def test_colour_codes_do_not_hide_a_stage():
    text = LAYOUT.format("Kubernetes", "\x1b[1mStable features\x1b[0m", "Beta features", "Removals", "Naps")
    assert (7001, "stable") in stages(text.encode())
