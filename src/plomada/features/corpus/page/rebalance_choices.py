"""What a person has chosen to drop, rewrite or reject on the Rebalance page.

The choices are in the page's address, and in one draft for each corpus, which outlasts leaving the page.
"""

import re
from dataclasses import replace

from starlette.datastructures import QueryParams

from plomada.features.corpus.api import rebalance_draft
from plomada.features.corpus.page.forms import CorpusForm

_NUMBER = re.compile("[0-9]{1,18}")


class Review:
    """Passages by their numbers. `listed` are those offered for dropping or rewriting, chosen or not."""

    def __init__(self, form: CorpusForm) -> None:
        self.draft, passages = rebalance_draft(form.corpus.fingerprint), form.corpus._index.passages
        held, sent = form.request.workspace.drafts.fields(self.draft), _of_this_corpus(form)

        def numbers(written: list[str]) -> list[int]:
            return list(dict.fromkeys(int(n) for n in written if _NUMBER.fullmatch(n) and int(n) < passages))

        def ticked(key: str) -> list[int]:
            saved = [value for field in held if field.startswith(f"{key}\t") for value in held[field]]
            return numbers([each for each in sent.getlist(key) if f"{key}\t{each}" not in held] + saved)

        texts = dict(sent) | {field: "".join(values) for field, values in held.items()}
        self.dropped, self.rejected = ticked("drop"), ticked("reject")
        self.rewritten = {
            number: text
            for number in numbers([field[5:] for field in texts if field.startswith("edit_")])
            if (text := texts.get(f"edit_{number}", "")).strip()
        }
        self.listed = list(dict.fromkeys([*numbers(sent.getlist("drop")), *self.dropped, *self.rewritten]))
        # A text takes its passage's place, whether or not the passage is also marked to go.
        self.edits = dict.fromkeys(self.dropped, "") | self.rewritten


def with_earlier_passages(form: CorpusForm) -> CorpusForm:
    """The passages that a link brought are in no field that was edited, but in the address of the draft."""
    drafts = form.request.workspace.drafts.under(form.page.path)
    own = [each for each in drafts if form.fingerprint and each.name == rebalance_draft(form.fingerprint)]
    earlier = QueryParams(own[0].address.partition("?")[2]).getlist("drop") if own else []
    sent = _of_this_corpus(form)
    others = [(key, value) for key, value in sent.multi_items() if key != "drop"]
    drops = [("drop", number) for number in dict.fromkeys([*earlier, *sent.getlist("drop")])]
    return replace(form, query=QueryParams([*others, *drops]))


def _of_this_corpus(form: CorpusForm) -> QueryParams:
    """Numbers that were chosen in another corpus mean nothing in this one."""
    if form.get("numbered_in", form.subject or "") == form.subject:
        return form.query
    chosen = ("numbered_in", "drop", "reject", "edit_")
    return QueryParams([item for item in form.query.multi_items() if not item[0].startswith(chosen)])
