"""Shows a model's Markdown as formatted text, in which nothing can run, load or be followed."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape


def formatted(text: str, decorate: Callable[[str], Markup] = escape) -> Markup:
    """The text as HTML. Its own HTML, links and images stay as they were typed.

    Args:
        text: Markdown, from anyone.
        decorate: Makes safe markup of each stretch of plain text, as by highlighting some words.
    """
    markdown, env = _markdown(), {"decorate": decorate}
    tokens = markdown.parse(text, env)
    # Past its limit on nesting, the parser drops text without a word.
    if any(token.level >= markdown.options["maxNesting"] - 1 for token in tokens):
        return Markup("<pre>{}</pre>").format(decorate(text))
    return Markup(markdown.renderer.render(tokens, markdown.options, env))


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    markdown.enable(["table", "strikethrough"]).disable(["link", "image", "autolink", "reference", "code"])

    def plain(before: str = "", after: str = "") -> Callable[..., str]:
        def render(_: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
            token = tokens[place]
            # What follows a fence on its line is text too.
            said = f"{token.info}\n{token.content}" if token.block and token.info else token.content
            return f"{before}{env['decorate'](said)}{after}"

        return render

    markdown.add_render_rule("text", plain())
    markdown.add_render_rule("code_inline", plain("<code>", "</code>"))
    markdown.add_render_rule("fence", plain("<pre>", "</pre>"))
    # A reply's headings are no part of the page's outline.
    markdown.add_render_rule("heading_open", lambda *_: "<p><strong>")
    markdown.add_render_rule("heading_close", lambda *_: "</strong></p>\n")
    return markdown
