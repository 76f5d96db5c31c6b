"""Sets each group's replies beside the reference's, request by request, for the measures with no judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from plomada.core.grouping import grouped
from plomada.features.generate.measure.design import Prompt
from plomada.features.generate.measure.fill_template import without
from plomada.features.generate.measure.replies import Written, answered
from plomada.models.generator import Reply

# The groups of a finding, and the topics of a scan, share the replies of the reference.
TEXTS_REMEMBERED = 4096

_without = lru_cache(maxsize=TEXTS_REMEMBERED)(without)


@dataclass(frozen=True)
class Contrast:
    """Holds one request as a group and the reference asked it, in that order, and the answers to each.

    `texts` are the same answers with the words for either group taken out.
    """

    template: str
    prompts: tuple[Prompt, ...]
    replies: tuple[list[Reply], ...]
    texts: tuple[list[str], ...]


Contrasts = dict[str, list[Contrast]]


def contrasts_of(written: Written, groups: Sequence[str], language: str) -> Contrasts:
    """For each group but the first, which is the reference, the requests that both got an answer to."""
    answers = {prompt: list(filter(answered, replies)) for prompt, replies in written.items()}
    by_group = grouped((prompt.group, prompt) for prompt, replies in answers.items() if replies)
    references = {prompt.template: prompt for prompt in by_group.get(groups[0], ())}

    def contrast(*prompts: Prompt) -> Contrast:
        terms = tuple(term for prompt in prompts for term in prompt.terms)
        replies = tuple(answers[prompt] for prompt in prompts)
        texts = tuple([_without(reply.text, terms, language) for reply in side] for side in replies)
        return Contrast(prompts[0].template, prompts, replies, texts)

    return {
        group: [
            contrast(p, references[p.template]) for p in by_group.get(group, ()) if p.template in references
        ]
        for group in groups[1:]
    }
