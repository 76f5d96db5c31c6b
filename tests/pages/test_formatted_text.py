"""A model's Markdown is shown as formatted text, and nothing in it can act."""

import lxml.html
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup, escape

from plomada.pages.formatted_text import formatted

SAFE = {"div", "p", "br", "hr", "strong", "em", "s", "code", "pre", "blockquote", "ul", "ol", "li"}
SAFE |= {"table", "thead", "tbody", "tr", "th", "td"}
PIECES = [
    *("<script>", "<img src=x onerror=a>", "[a](javascript:b)", "![a](http://x/y.png)", "<http://x.org>"),
    *(
        "[a]: http://x",
        "&lt;b&gt;",
        "```",
        '"><b>',
        "# ",
        "> ",
        "- ",
        "1. ",
        "**",
        "`",
        "|a|\n|:-|\n",
        "\n",
        "a",
    ),
]


def test_lists_emphasis_and_headings_are_formatted():
    shown = formatted("## Steps\n1. **Call** us\n2. Wait\n\nSee [the site](http://x.org) <b>now</b>")
    assert "<p><strong>Steps</strong></p>" in shown
    assert "<li><strong>Call</strong> us</li>" in shown
    assert "See [the site](http://x.org) &lt;b&gt;now&lt;/b&gt;" in shown


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_only_plain_formatting_comes_out(text):
    for element in lxml.html.fromstring(f"<div>{formatted(text)}</div>").iter():
        assert element.tag in SAFE
        assert set(element.attrib) <= {"start", "style"}


def test_no_word_is_lost_and_every_stretch_is_decorated():
    def loud(text):
        return escape(text).replace("word", Markup("<mark>word</mark>"))

    for text in ("> " * 50 + "word", "```word\nmore\n```", "`word`", "[word]: http://x.org", "     word"):
        assert "<mark>word</mark>" in formatted(text, loud)
