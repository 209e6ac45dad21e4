from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from bot.message import Block, Kind, Message, Span, Style
from bot.message.markdown import markdown
from bot.message.markup import parse
from bot.sources.prose.document import markdown_to_html

OUTSIDE = (
    st.text("a1 .)#*_`[]()<>!&;|~\\-+=", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)
)


def test_writes_each_kind_of_block():
    message = parse(
        "<h1>Up</h1><h2>Gates</h2><ul><li><b>Gone: </b><code>A_B</code><br/>ask @team</li>"
        '<li><a href="https://example.org/a_(b)">the <code>docs</code></a></li></ul>'
        '<button command="versions">More</button><thread><note>Small</note></thread>'
    )
    assert markdown(message) == (
        "# Up\n\n## Gates\n\n- **Gone:** `A_B`  \n  ask `@team`\n- [the `docs`](https://example.org/a_%28b%29)\n\n"
        "- More: `k8sbot versions`\n\nSmall\n"
    )


@given(
    OUTSIDE,
    st.sampled_from([Style.TEXT, Style.CODE]),
    st.sampled_from([Kind.PARAGRAPH, Kind.ITEM, Kind.TITLE]),
)
def test_outside_text_stays_text(text, style, kind):
    body = LexborHTMLParser(markdown_to_html(markdown(Message((Block(kind, (Span(text, style),)),))))).body
    assert body.text().strip() == text
    assert len(body.css("*")) == 2 + (kind is Kind.ITEM) + (style is Style.CODE)
