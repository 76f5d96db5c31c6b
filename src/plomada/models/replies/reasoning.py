"""Tells a model's reasoning from its reply, by the marks that models and chat programs put around it."""

import re
from typing import NamedTuple

_TAG = (
    r"(?:\w+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratch_?pad"
    r"|inner_monologue|chain_of_thought|pensamiento|razonamiento|pensamento|raciocínio)"
)
_REPLY_TAG = r"(?:answer|final_answer|final|response|output|respuesta|resposta)"
_CHANNEL = r"(?:<\|start\|>assistant)?<\|channel\|>"

_OPENS = (
    rf"<\|?{_TAG}\|?>|\[(?-i:THINK|THINKING|REASONING)\]|◁think▷",
    r"<\|(?:begin_of_thought|start_thinking|inner_prefix)\|>|<\|channel>thought|<unused94>",
    rf"{_CHANNEL}(?:analysis|commentary)",
    r'<details type="reasoning"[^<>]{0,200}>',
    # gpt-oss, where its special tokens were dropped: "analysisThe user asks... assistantfinalHello".
    r"\A\s*(?-i:analysis(?=[A-Z]))",
    r"\A\s*(?:here(?: is|'s) my thought process|here are my reasoning steps):",
    r"\A\s*thinking\.\.\.\n(?=.*\.\.\.done thinking)",
)
_CLOSES = (
    rf"<\|?/{_TAG}\|?>|\[/{_TAG}\]|◁/think▷",
    r"<\|(?:end_of_thought|end_thinking|inner_suffix)\|>|<channel\|>|<unused95>",
    rf"{_CHANNEL}final[^\n]{{0,40}}?<\|message\|>|(?-i:assistantfinal)",
    r"^\.\.\.done thinking\.|\[begin final response\]",
)
# These end reasoning that is open, and are ordinary text anywhere else.
_MAY_CLOSE = rf"</details>|here(?: is|'s) my response:|<{_REPLY_TAG}>"
_MARK = re.compile(
    rf"(?<!`)(?:(?P<closes>{'|'.join(_CLOSES)})|(?P<opens>{'|'.join(_OPENS)})|(?P<may>{_MAY_CLOSE}))",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_WRAPPING = re.compile(
    rf"</?{_REPLY_TAG}>|<\|(?:(?:begin|end)_of_(?:solution|box)|(?:start|end)_response|end|return)\|>"
    r"|\[end final response\]",
    re.IGNORECASE,
)
_ONLY_WRAPPED = re.compile(rf"\s*<({_REPLY_TAG})>.*</\1>\s*", re.IGNORECASE | re.DOTALL)
# What a chat window shows in the place of the reasoning, and is copied with the reply.
_TIME_TAKEN = re.compile(
    r"\A\s*(?:thought|reasoned|pensó|razonó|pensado|ha pensado|pensou|raciocinou) (?:for|durante|por) "
    r"(?:a few |a couple of |unos |alguns |\d+ ?m\w* )?\d* ?(?:s|seconds?|segundos?)[ >›]*\r?\n",
    re.IGNORECASE,
)


class Said(NamedTuple):
    """`unfinished` is whether the text ends inside its reasoning."""

    reply: str
    reasoned: bool
    unfinished: bool


def without_reasoning(text: str) -> Said:
    """A chat template may write the opening mark itself, so a closing one alone ends reasoning too."""
    kept: list[str] = []
    last = len(text.rstrip())
    start, inside, reasoned, closed = 0, False, False, False
    for mark in _MARK.finditer(text):
        if mark["opens"]:
            if not inside:
                kept.append(text[start : mark.start()])
            inside = reasoned = True
        elif mark["closes"] or (inside and _closes_here(mark, text)):
            if not inside and (not closed or mark.end() < last):
                kept.clear()
            elif not inside:
                kept.append(text[start : mark.start()])
            start, inside, reasoned, closed = mark.end(), False, True, True
    reply = "".join(kept if inside else [*kept, text[start:]])
    reasoned = reasoned or bool(_ONLY_WRAPPED.fullmatch(reply))
    reply, timed = _TIME_TAKEN.subn("", _WRAPPING.sub("", reply) if reasoned else reply)
    return Said(reply, reasoned or bool(timed), inside)


def is_mark(token: str) -> bool:
    """Whether a special token opens or closes reasoning, and so must stay in the text."""
    return bool(_MARK.fullmatch(token)) or token == "<|channel>"


def _closes_here(mark: re.Match[str], text: str) -> bool:
    return mark[0].lower() != "</details>" or "<details" in text[:200]
