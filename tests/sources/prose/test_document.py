import pytest

from bot.sources.prose.document import Link, Passage, read_html, read_markdown
from bot.sources.prose.hugo import read_hugo


def test_markdown_and_html_give_the_same_passages():
    expected = [
        Passage("h2", "Gates"),
        Passage("p", "Set Warm, as the docs say.", (Link("the docs", "/docs"),), ("Warm",)),
    ]
    assert read_markdown("## Gates\n\nSet `Warm`, as [the\ndocs](/docs) say.") == expected
    assert (
        read_html('<h2>Gates</h2><p>Set <code>Warm</code>, as <a href="/docs">the docs</a> say.') == expected
    )


def test_a_nested_list_gives_passages_of_its_own():
    passages = read_markdown("- Outer\n\n  goes on\n  - [Inner](/inner)")
    assert passages == [Passage("li", "Outer goes on"), Passage("li", "Inner", (Link("Inner", "/inner"),))]


def test_bare_text_is_a_paragraph():
    assert read_html("<div>One<br>two<script>three()</script></div>") == [Passage("p", "One two")]


def test_hugo_shortcodes_leave_what_a_reader_sees():
    body = """## Title {#anchor}
A {{< glossary_tooltip text="Pod" term_id="pod" >}} runs.{{< figure src="a.svg" >}}
{{% alert title="Note" %}}
Take care.
{{% /alert %}}
{{< mermaid >}}
graph TD
{{< /mermaid >}}"""
    assert read_hugo(body) == [
        Passage("h2", "Title"),
        Passage("p", "A Pod runs."),
        Passage("p", "Take care.", aside=True),
        Passage("pre", "graph TD"),
    ]


def test_deep_nesting_is_refused_at_a_stated_depth():
    with pytest.raises(ValueError, match="more than 2,000 elements deep"):
        read_html("<div>" * 80_000)


def test_a_long_flat_page_is_not_taken_for_a_deep_one():
    assert len(read_html("<div><p>One<br>line</div>" * 2500)) == 2500
