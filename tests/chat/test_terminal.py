from io import StringIO

from bot.chat.terminal import Terminal
from bot.message.markup import parse


class Screen(StringIO):
    def isatty(self):
        return True


def test_a_screen_gets_styles_and_links_and_outside_text_stays_text(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen = Screen()
    Terminal(screen).show(parse('<li><a href="https://a.example/">[red]x[/red] :smile: \x1b[2J</a></li>'))
    assert "https://a.example/" in screen.getvalue()
    assert "[red]x[/red] :smile: [2J" in screen.getvalue()
    assert "\x1b[2J" not in screen.getvalue()
