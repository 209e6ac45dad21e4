import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.message import Block, Kind, Span, Style
from bot.message.markup import MarkupError, parse
from bot.message.templates import environment


def render(source, **values):
    return parse(environment().from_string(source).render(values))


def test_the_vocabulary():
    message = parse(
        "<h2> A </h2><ul><li><b>b <code>c</code></b> <br/> <cmd>help</cmd></li></ul><thread><p>t</p></thread>"
    )
    spans = (Span("b ", bold=True), Span("c", Style.CODE, bold=True), Span("\n"), Span("help", Style.COMMAND))
    assert message.blocks == (Block(Kind.HEADING, (Span("A"),)), Block(Kind.ITEM, spans))
    assert message.thread[0].blocks[0].text == "t"


@given(
    st.text(st.characters(exclude_categories=()))
    | st.sampled_from(["</p><h1>", "&amp;", "]]>", "<!channel>"])
)
def test_outside_text_is_one_plain_leaf(text):
    (block,) = render("<p>[{{ text }}]</p>", text=text).blocks
    (span,) = block.spans
    assert (span.style, span.bold, span.url) == (Style.TEXT, False, "")
    assert all(char >= " " for char in span.text)
    if text.isprintable() and "  " not in text:
        assert span.text == f"[{text}]"


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://a.example/x_y*z|w <v>?a=1&b=2", "https://a.example/x_y*z%7Cw%20%3Cv%3E?a=1&b=2"),
        ("javascript:alert(1)", ""),
        ("//a.example", ""),
        ("https://[", ""),
    ],
)
def test_only_web_links_are_kept(url, kept):
    assert render('<p><a href="{{ url }}">label</a></p>', url=url).blocks[0].spans == (
        Span("label", url=kept),
    )


@pytest.mark.parametrize("markup", ["loose", "<p>open", "<table/>", "<p><i>x</i></p>"])
def test_anything_else_is_refused(markup):
    with pytest.raises(MarkupError):
        parse(markup)
