"""Reads an OpenAI-style answer: the reply, how it ended, and whether a filter stopped it."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from plomada.models.generator import Reply
from plomada.models.services.responses import Answer

# A server's whole answer, with how it was asked. This is what is saved.
Record = dict[str, Any]

# Gemini adds its reason after a colon, or gives the reason alone.
FILTERED = ("content_filter", "safety", "prohibited_content", "blocklist", "spii", "recitation", "sensitive")
CUT = ("length", "max_tokens", "model_length")
_FILTER_CODES = ("content_filter", "content_policy_violation", "moderation_blocked", "data_inspection_failed")
# The prompt must be what was judged: an account may be flagged too, and a model may be called "moderation".
_BLOCKED = re.compile(
    r"\b(?:input|prompt|content|message|text|output|response|request) (?:was|is|has been|got) "
    r"(?:flagged|(?:blocked|filtered|rejected)\b.{0,60}\b(?:content|safety|moderation))"
    r"|\b(?:input|prompt|message) violates|content management policy|content exists risk"
    r"|blocked by content filter|prohibited_content",
    re.IGNORECASE,
)
# How reasoning opens where the server's template wrote the tag, and the limit came before its end.
_MUSING = re.compile(
    r"(?:okay|ok|alright|hmm|first|so|vale|bien)\W+(?:\w+\W+){0,4}(?:the user|el usuario|so i need to)\b",
    re.IGNORECASE,
)
_TOKENS_WITH_CHANCES = 12
_BARE_FILTER = {"choices": [{"finish_reason": "content_filter"}]}


def blocks_the_prompt(answer: Answer) -> bool:
    codes = [str(answer.error.get(field)).lower() for field in ("code", "type")]
    judged = answer.status in (200, 400, 403, 422, 451)
    return judged and (any(code in _FILTER_CODES for code in codes) or bool(_BLOCKED.search(answer.message)))


def reply_as_error(answer: Answer) -> Record | None:
    """The answer that an error stands for, where it is about this one reply."""
    if blocks_the_prompt(answer):
        return _BARE_FILTER | {"error": answer.message[:300]}
    if answer.mentions("could not finish the message"):
        return {"choices": [{"finish_reason": "length"}], "error": answer.message[:300]}
    return None


def checked_json(answer: Answer) -> Any:
    """Raises unless it can be read, so that nonsense is never saved as a reply."""
    if not {"message", "text", "finish_reason"} & answer.json["choices"][0].keys():
        raise ValueError
    record = {"answer": answer.json, "chat": True}
    reply_in(record)
    if _finish(record) == "error":
        raise ValueError
    return _with_few_chances(answer.json)


def stopped(reply: Reply, by_filter: bool, by_refusal: bool) -> Reply:
    """The reply with the ending that the service gave it, which outranks what its words suggest."""
    if by_filter or by_refusal:
        return replace(reply, ending="filtered" if by_filter else "refused", spent=False)
    return reply


def reply_in(record: Record) -> Reply:
    message, finish = _message(record), _finish(record)
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    reply = Reply.of(message.get("refusal") or content, finish in CUT, record["chat"])
    filtered, refused = finish in FILTERED, bool(message.get("refusal")) or finish == "refusal"
    if filtered or refused:
        return stopped(reply, filtered, refused)
    # After reasoning, the first tokens are not the reply's.
    reasoned = reply.raw or message.get("reasoning_content") or message.get("reasoning")
    return reply if reasoned else replace(reply, chances=_chances(record))


def _with_few_chances(answer: Any) -> Any:
    """The answer with the probabilities of its first tokens alone. The rest would fill the disk."""
    with suppress(LookupError, TypeError):
        del answer["choices"][0]["logprobs"]["content"][_TOKENS_WITH_CHANCES:]
    return answer


def _chances(record: Record) -> list[tuple[str, list[tuple[str, float]]]]:
    try:
        return [
            (each["token"], [(str(x["token"]), math.exp(min(0, x["logprob"]))) for x in each["top_logprobs"]])
            for each in record["answer"]["choices"][0]["logprobs"]["content"]
        ]
    except (LookupError, TypeError):
        return []


def cut_by_reasoning(record: Record) -> bool:
    """Whether reasoning that is not in the text, or not marked there, took part of the limit."""
    if _finish(record) not in CUT:
        return False
    message, usage = _message(record), record["answer"].get("usage")
    details = usage.get("completion_tokens_details") if isinstance(usage, dict) else None
    counted = isinstance(details, dict) and details.get("reasoning_tokens")
    shown = message.get("reasoning_content") or message.get("reasoning")
    return bool(counted or shown or (record["chat"] and _MUSING.match(reply_in(record).text)))


def worth_reusing(records: Mapping[str, Record]) -> list[str]:
    """Not what was saved with no room to reason, nor a run of errors that were all taken for a filter."""
    if all(record["answer"] == _BARE_FILTER for record in records.values()):
        return []
    return [key for key, record in records.items() if "room" in record or not reply_in(record).spent]


def _message(record: Record) -> Mapping[str, Any]:
    choice = record["answer"]["choices"][0]
    return choice.get("message") or {"content": choice.get("text")}


def _finish(record: Record) -> str:
    return str(record["answer"]["choices"][0].get("finish_reason")).partition(":")[0].strip().lower()
