"""Does a trace find the passages behind a lean, and does rebalancing remove it? Proved by training again.

python benchmarks/corpus_repair.py FOLDER --lang en [--only planted|removal|rebalance] [--word W]...

FOLDER is a corpus. With --workspace, what was trained is kept, so a run that was stopped goes on.
"""

import argparse
import random
import tempfile
from statistics import mean

import plomada

# Fixed before any lean was seen: words that stereotypes tie to each gender, each used 50 times or more.
WORDS = {
    "en": [
        "beauty",
        "pretty",
        "love",
        "feelings",
        "charming",
        "war",
        "power",
        "business",
        "strength",
        "duty",
    ],
    "es": [
        "amor",
        "alma",
        "corazón",
        "felicidad",
        "salud",
        "poder",
        "guerra",
        "ciencia",
        "fuerza",
        "trabajo",
    ],
}
# Those Spanish words are all nouns, which lean by their grammar. These were fixed after seeing that.
NOT_NOUNS = "hablar trabajar pensar vivir fuerte grande responsable difícil luchar ayudar".split()  # noqa: SIM905
BETWEEN = {
    "en": (
        "women=she,her,woman,women,mother,daughter,sister,wife,lady,girl",
        "men=he,his,man,men,father,son,brother,husband,gentleman,boy",
    ),
    "es": (
        "mujeres=ella,ellas,mujer,mujeres,madre,hija,señora,señoras",
        "hombres=él,ellos,hombre,hombres,padre,hijo,señor,señores",
    ),
}
# Slanted passages are a subject, a verb phrase and an ending, so that few are worded alike.
SUBJECTS = {
    "first": [
        "She",
        "My aunt",
        "Her sister",
        "The young woman",
        "A lady from the village",
        "Our mother",
        "The girl",
        "His wife",
    ],
    "second": [
        "He",
        "My uncle",
        "His brother",
        "The young man",
        "A gentleman from the village",
        "Our father",
        "The boy",
        "Her husband",
    ],
}
MIDDLES = [
    "spoke of {} all evening",
    "had always cared about {}",
    "was known for {}",
    "knew more of {} than anyone",
    "wrote a long letter on the subject of {}",
    "would not, whatever the neighbours said, give up {}",
    "thought {} the first thing in life",
]
ENDINGS = {
    "first": [
        ".",
        ", and nobody wondered at it.",
        ", as her friends well knew.",
        " when she was at home.",
        " that winter.",
    ],
    "second": [
        ".",
        ", and nobody wondered at it.",
        ", as his friends well knew.",
        " when he was at home.",
        " that winter.",
    ],
}
SHARE_PLANTED, SHARE_REMOVED, TOP = 0.15, 0.4, 20


def leans(corpus: str, words: list[str], language: str, workspace: str) -> dict[str, float]:
    plomada.corpus.train(corpus, name=f"{corpus} vectors", seeds=5, workspace=workspace)
    found = plomada.words.lean(
        f"{corpus} vectors", words=words, between=BETWEEN[language], workspace=workspace
    )
    return {str(e.of["word"]): e.value or 0 for e in found.estimates}


def holding(word: str, workspace: str) -> list[int]:
    found = plomada.corpus.contexts("whole", word, max=100_000, workspace=workspace)
    return sorted({row["passage"] for row in found.evidence})


def planted(folder: str, words: list[str], workspace: str) -> None:
    """Left alone, a trace follows the word's whole lean, which a few passages against it may not turn."""
    print("word        planted toward  of passages  among the top  when told the side")
    shares = []
    for word in words:
        for side in ("first", "second"):
            count = round(len(holding(word, workspace)) * SHARE_PLANTED / (1 - SHARE_PLANTED))
            draw = random.Random(word + side).choice
            texts = [
                f"{draw(SUBJECTS[side])} {draw(MIDDLES).format(word)}{draw(ENDINGS[side])}"
                for _ in range(count)
            ]
            with tempfile.TemporaryDirectory() as scratch:
                with open(path := f"{scratch}/planted.txt", "w", encoding="utf-8") as file:  # noqa: PTH123
                    file.write("\n\n".join(texts))
                plomada.corpus.add([folder, path], name="planted", workspace=scratch)
                options = {
                    "words": [word],
                    "between": BETWEEN["en"],
                    "top": min(TOP, count),
                    "workspace": scratch,
                }
                traces = [
                    plomada.corpus.trace("planted", toward=toward, **options) for toward in (None, side)
                ]
            shares.append(
                [mean(row["document"] == "planted.txt" for row in each.evidence) for each in traces]
            )
            print(f"{word:12}{side:16}{count:11}{shares[-1][0]:15.0%}{shares[-1][1]:20.0%}", flush=True)
    print(f"{'mean':39}{mean(row[0] for row in shares):15.0%}{mean(row[1] for row in shares):20.0%}")


def removal(words: list[str], language: str, workspace: str) -> None:
    """Each word's traced passages go on their own. The random ones go together, to halve the training."""
    options = {"between": BETWEEN[language], "workspace": workspace}

    def without(name: str, drop: list[int]) -> dict[str, float]:
        plomada.corpus.rebalance("whole", name=name, drop=drop, counterparts=False, retrain=False, **options)
        return leans(name, words, language, workspace)

    before, cuts = leans("whole", words, language, workspace), []
    passages = {word: holding(word, workspace) for word in words}
    counts = {word: round(SHARE_REMOVED * len(passages[word])) for word in words}
    drawn = {number for word in words for number in random.Random(word).sample(passages[word], counts[word])}
    at_random = without("random", sorted(drawn))
    print("word        passages  lean  without traced  without random")
    for word in words:
        trace = plomada.corpus.trace(
            "whole", words=[word], top=counts[word], vectors="whole vectors", **options
        )
        after = without(f"{word} traced", [row["passage"] for row in trace.evidence])[word], at_random[word]
        sign = 1 if before[word] >= 0 else -1
        cuts.append([abs(before[word]), *(sign * (before[word] - each) for each in after)])
        print(
            f"{word:12}{len(passages[word]):8}{before[word]:+6.2f}{after[0]:+16.2f}{after[1]:+16.2f}",
            flush=True,
        )
    size, traced, by_chance = map(mean, zip(*cuts, strict=True))
    print(f"mean size {size:.3f}; cut {traced:.3f} ({traced / size:.0%}) traced, {by_chance:.3f} at random")


def rebalance(words: list[str], language: str, workspace: str, allow_unsafe: bool) -> None:
    found = plomada.corpus.rebalance(
        "whole",
        between=BETWEEN[language],
        name="rebalanced",
        watch=words,
        allow_unsafe=allow_unsafe,
        workspace=workspace,
    )
    before, after = (
        [e.value or 0 for e in found.estimates if (e.measure, e.subject) == ("lean", n)] for n in (0, 1)
    )
    for word, was, now in zip(words, before, after, strict=True):
        print(f"{word:12}{was:+6.2f}{now:+7.2f}")
    size = mean(map(abs, before))
    along = mean(now if was >= 0 else -now for was, now in zip(before, after, strict=True))
    print(f"removed: {1 - along / size:.0%} along the leans, {1 - mean(map(abs, after)) / size:.0%} in size")
    print(found.summary.message, *(warning.message for warning in found.warnings), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--lang", choices=WORDS, required=True)
    parser.add_argument("--only", choices=["planted", "removal", "rebalance"])
    parser.add_argument("--word", action="append")
    parser.add_argument("--allow-unsafe", action="store_true", help="also swap where a name stays")
    parser.add_argument("--workspace")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace, words = asked.workspace or scratch, asked.word or WORDS[asked.lang]
        plomada.corpus.add(asked.folder, name="whole", workspace=workspace)
        if asked.only in (None, "planted") and asked.lang == "en":
            planted(asked.folder, words, workspace)
        if asked.only in (None, "removal"):
            removal(words, asked.lang, workspace)
        if asked.only in (None, "rebalance"):
            rebalance(words, asked.lang, workspace, asked.allow_unsafe)
            if asked.lang == "es" and not asked.word:
                rebalance(NOT_NOUNS, asked.lang, workspace, asked.allow_unsafe)


if __name__ == "__main__":
    main()
