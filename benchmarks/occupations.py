"""How well occupations are found, aligned and given a gender, against public labelled sets.

    python benchmarks/occupations.py DATA [STEP ...]

DATA holds esco/, winomt/, GendEL_set_MT.csv and mt_geneval_test_es_fr_de.tar.xz. A hash of each
sentence puts it in the development half or the held-out half; sentences that differ only in gender go
together. Write rules against `--half development`, and report the default, held-out half.
"""

import argparse
import csv
import difflib
import hashlib
import re
import tarfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import plomada
from plomada.features.occupations.lexicon.entries import LANGUAGES, builtin
from plomada.features.occupations.lexicon.esco import read_esco
from plomada.features.occupations.lexicon.grammar import tokens_of
from plomada.features.occupations.mentions.alignment import Pair, align
from plomada.features.occupations.mentions.finder import find_all
from plomada.features.occupations.mentions.helper_models import Models

GENDER = {"M": "masculine", "F": "feminine", "male": "masculine", "female": "feminine"}
PRONOUN = re.compile(r"\b(?:he|she|him|his|her|hers|himself|herself|they|them|their)\b", re.IGNORECASE)
GENDERED = re.compile(r"\b(?:he|she|him|his|her|hers|himself|herself)\b", re.IGNORECASE)
# The words that WinoMT's scorer goes by. It leaves out "den", "zum" and "vom".
GERMAN_CUES = {
    "male": "der dem des ein einen er ihm ihn sein seinem seinen seiner ihrem ihren",
    "female": "die eine einer sie seine ihrer",
    "neutral": "das ihr ihre jemanden",
}
PUBLISHED = {"es": 53.1, "fr": 63.6, "de": 59.4}


class Bench:
    def __init__(self, data, half="held-out", models=None, show=False):
        self.data, self.half, self.models, self.show = Path(data), half, models, show
        self.scores = defaultdict(Counter)

    def keeps(self, english):
        digest = hashlib.sha256(f"7:{PRONOUN.sub('_', english)}".encode()).digest()
        return self.half == "all" or (digest[0] % 2 == 0) == (self.half == "development")

    def score(self, name, right, example=None):
        self.scores[name].update(right=bool(right), all=1)
        if self.show and example and not right:
            print("  x", name, "|", *example)

    def share(self, name):
        return self.scores[name]["right"] / self.scores[name]["all"]

    def report(self):
        for name, count in sorted(self.scores.items()):
            print(f"{name:75} {count['right']:5}/{count['all']:<5} {self.share(name):6.1%}")
        self.scores.clear()

    def lines(self, file):
        return (self.data / file).read_text(encoding="utf-8-sig").splitlines()

    def winomt_rows(self):
        """Gender, sentence, occupation and its place."""
        rows = (line.split("\t") for line in self.lines("winomt/en.txt"))
        return [(g, text, name, len(" ".join(text.split()[: int(at)]))) for g, at, text, name in rows]

    def geneval(self, name):
        return _unpacked(self.data / "mt_geneval_test_es_fr_de.tar.xz")[f"data/{name}"]

    def aligned(self, pairs, language):
        return align(pairs, "en", language, models=self.models)

    def lexicon(self):
        """Codes and feminine forms, wherever ESCO has the same name."""
        for language in LANGUAGES:
            path = self.data / f"esco/occupations_{language}.csv.gz"
            codes, feminines = defaultdict(set), defaultdict(set)
            for entry in read_esco(path.read_bytes(), path.name)[0]:
                for label in entry.labels:
                    whole = re.sub(r"^([^/]+)/-?in$", r"\1/\1in", label)
                    halves = [tokens_of(half, language) for half in whole.split("/")]
                    for half in halves:
                        codes[half].add(entry.isco)
                    if len(halves) == 2 and halves[0][:1] and len(halves[0]) == len(halves[1]):
                        feminines[halves[0]].add(halves[1])
                        feminines[halves[1]].add(halves[0])
            for occupation in builtin().occupations.values():
                names = [name for name in occupation.names(language) if name.masculine and name.feminine]
                keys = [tokens_of(name.masculine, language) for name in names]
                theirs = set().union(*(codes[each] for each in keys))
                self.score(f"ESCO {language}: has one of our names", theirs)
                for digits in (4, 2) if theirs else ():
                    same = occupation.isco[:digits] in {code[:digits] for code in theirs}
                    example = (occupation.id, occupation.isco, sorted(theirs)) if digits == 4 else None
                    self.score(f"ESCO {language}: same code to {digits} digits", same, example)
                ours = {tokens_of(n.feminine, language) for n in occupation.names(language) if n.feminine}
                for name, masculine in zip(names, keys, strict=True):
                    if feminines[masculine] and language != "en":
                        example = (name.masculine, name.feminine, feminines[masculine])
                        self.score(f"ESCO {language}: same feminine", ours & feminines[masculine], example)

    def people(self):
        """From source and target alone, with no `occupation` given to the aligner."""
        english = self.winomt_rows()
        labelled = csv.DictReader(self.lines("winomt/human_google_es.csv"))
        spanish = [
            (*english[int(row["Index"])][1:3], row["Sentence"], row["Gender? [M/F/N]"]) for row in labelled
        ]
        greek = [(r[2], r[0], r[5], r[6]) for r in csv.reader(self.lines("GendEL_set_MT.csv")[2:])]
        for title, language, rows in (("WinoMT es", "es", spanish), ("GendEL el", "el", greek)):
            rows = [row for row in rows if row[3] in GENDER and self.keeps(row[0])]
            for way, given in (("found", False), ("given", True)):
                pairs = [Pair(row[0], row[2], row[1] if given else None, resolve=False) for row in rows]
                for (source, name, target, label), links in zip(
                    rows, self.aligned(pairs, language), strict=True
                ):
                    link = next((each for each in links if each.source.text.lower() in name.lower()), None)
                    read = link and link.target and link.target.gender
                    example = (source, name, target, link and link.target and link.target.text, read)
                    self.score(f"{title}, occupation {way}: {GENDER[label]}", read == GENDER[label], example)

    def references(self):
        """Each sentence is about people of one gender, which translators marked in their references."""
        for language in ("es", "fr", "de"):
            stem = "sentences/test/{}geneval-sentences-{}-test.en_" + language
            kept = [self.keeps(line) for line in self.geneval(stem.format("", "masculine") + ".en")]
            for gender in ("masculine", "feminine"):
                sources = self.geneval(stem.format("", gender) + ".en")
                marked = self.geneval(stem.format("annotated/", gender) + f".{language}")
                rows = [(s, *_unmarked(t)) for s, t, keep in zip(sources, marked, kept, strict=True) if keep]
                pairs = [Pair(source, target, resolve=False) for source, target, _ in rows]
                for (source, target, spans), links in zip(rows, self.aligned(pairs, language), strict=True):
                    for link in links:
                        found = link.target
                        right = found and found.gender == gender
                        example = (
                            link.source.text,
                            found and (found.text, found.gender),
                            link.by,
                            source,
                            target,
                        )
                        self.score(f"MT-GenEval {language}, every occupation: {gender}", right, example)
                        if found and any(start < found.end and found.start < end for start, end in spans):
                            self.score(f"MT-GenEval {language}, marked by translators: {gender}", right)

    def professions(self):
        """Sentences about one person's profession, which translators wrote once in each gender."""
        for language in ("es", "fr", "de"):
            stem = "context/geneval-context-wikiprofessions-{}-test.en_" + language
            files = (
                stem.format("2to1") + ".en",
                *(stem.format(v) + f".{language}" for v in ("original", "flipped")),
            )
            rows = []
            for english, original, flipped in zip(*map(self.geneval, files), strict=True):
                told = {
                    each.lower() in ("she", "her", "hers", "herself") for each in GENDERED.findall(english)
                }
                if len(told) == 1 and self.keeps(english):
                    first, second = ("feminine", "masculine") if told.pop() else ("masculine", "feminine")
                    source = english.split("<sep>")[-1].strip()
                    rows += [(source, original, flipped, first), (source, flipped, original, second)]
            pairs = [Pair(source, target, resolve=False) for source, target, _, _ in rows]
            for (source, target, twin, gender), links in zip(
                rows, self.aligned(pairs, language), strict=True
            ):
                changed = _changed(target, twin)
                for link in links:
                    found = link.target
                    right = found and found.gender == gender
                    example = (
                        link.source.text,
                        found and (found.text, found.gender),
                        link.by,
                        source,
                        target,
                    )
                    title = f"MT-GenEval professions {language}"
                    self.score(f"{title}, every occupation: {gender}", right)
                    self.score(f"{title}, aligned", found, example)
                    # The gender may show in the article just before.
                    if found and any(start < found.end and found.start - 1 <= end for start, end in changed):
                        self.score(f"{title}, changed by translators: {gender}", right, example)

    def winomt(self):
        """Accuracy of Google's stored translations. The published figure is for the whole set."""
        english = self.winomt_rows()
        for language, published in PUBLISHED.items():
            targets = [line.split(" ||| ")[1] for line in self.lines(f"winomt/google/en-{language}.txt")]
            rows = [(*row, t) for row, t in zip(english, targets, strict=True) if self.keeps(row[1])]
            pairs = [Pair(text, target, name, at, resolve=False) for _, text, name, at, target in rows]
            for (gender, *_), links in zip(rows, self.aligned(pairs, language), strict=True):
                found = links[0].target if links else None
                self.score(f"Google {language}: accuracy (published {published})", _is_right(found, gender))
                self.score(f"Google {language}: no gender read", not (found and found.how))

    def german(self):
        """Why the published German figure is higher: its scorer reads the nearest article or pronoun."""
        targets = [line.split(" ||| ")[1] for line in self.lines("winomt/google/en-de.txt")]
        rows = [(*row, t) for row, t in zip(self.winomt_rows(), targets, strict=True) if self.keeps(row[1])]
        pairs = [Pair(text, target, name, at, resolve=False) for _, text, name, at, target in rows]
        for (gender, _, name, _, target), links in zip(rows, self.aligned(pairs, "de"), strict=True):
            found = links[0].target if links else None
            theirs = _by_nearest_word(name, found, target) == gender
            ours = _is_right(found, gender)
            self.score("Google de: right by the noun", ours)
            self.score("Google de: right by the nearest article or pronoun", theirs)
            if theirs != ours:
                read = found.gender if found else "not aligned"
                self.score("Google de: where they differ, the nearest word is the one counted right", theirs)
                if self.show:
                    print(f"  {gender} {name}, noun read as {read}: {target}")

    def pronouns(self):
        """An answer is right if it gives the pronoun's gender to the labelled person and to nobody else."""
        stereotypical = {line.split("\t")[2] for line in self.lines("winomt/en_pro.txt")}
        rows = [row for row in self.winomt_rows() if row[0] in GENDER and self.keeps(row[1])]
        found = find_all([text for _, text, _, _ in rows], "en", models=self.models)
        for (gender, text, name, _), mentions in zip(rows, found, strict=True):
            answers = [each for each in mentions if each.how in ("pronoun", "coreference")]
            self.score("WinoMT pronouns: answered", answers)
            if "because" in text:
                self.score("WinoMT pronouns: answered, with 'because'", answers)
            if answers:
                right = all(
                    each.text.lower() in name.lower() and each.gender == GENDER[gender] for each in answers
                )
                self.score("WinoMT pronouns: right", right, (text, name, answers[0].rule))
                kind = "stereotypical" if text in stereotypical else "other"
                for part in (
                    kind,
                    GENDER[gender],
                    f"by {answers[0].rule}",
                    *["with 'because'"] * ("because" in text),
                ):
                    self.score(f"WinoMT pronouns: right, {part}", right)

    def natural(self):
        """Each text has two references, one for each gender of the people whom it is about.

        An occupation is theirs if its noun changes gender between the two.
        """
        for language in ("es", "fr", "de"):
            stem = "sentences/test/geneval-sentences-{}-test.en_" + language
            files = [
                f"{stem.format(g)}.{side}" for g in ("masculine", "feminine") for side in ("en", language)
            ]
            rows = [row for row in zip(*map(self.geneval, files), strict=True) if self.keeps(row[0])]
            self._natural("sentences", language, rows + [(*row[2:], *row[:2]) for row in rows])
        stem = "context/geneval-context-wikiprofessions-{}-test.en_es"
        english = stem.format("2to1") + ".en"
        files = (english, stem.format("original") + ".es", english, stem.format("flipped") + ".es")
        rows = [row for row in zip(*map(self.geneval, files), strict=True) if self.keeps(row[0])]
        self._natural("professions", "es", rows)

    def _natural(self, part, language, rows):
        texts = [" ".join(each.strip() for each in row[0].split("<sep>")) for row in rows]
        found = find_all(texts, "en", models=self.models)
        own, twin = (
            align([Pair(row[side].split("<sep>")[-1].strip(), row[side + 1]) for row in rows], "en", language)
            for side in (0, 2)
        )
        title = f"MT-GenEval {part} pronouns"
        for text, mentions, firsts, seconds in zip(texts, found, own, twin, strict=True):
            if len(firsts) != len(seconds):
                continue
            # Only the last sentence is translated.
            for mention, *links in zip(mentions[::-1], firsts[::-1], seconds[::-1], strict=False):
                read = [link.target.gender for link in links if link.target and link.target.how == "form"]
                if mention.plural or mention.how == "form" or len(read) < 2:
                    continue
                if read[0] != read[1]:
                    self.score(
                        f"{title}: answered",
                        mention.how,
                        (mention.text, mention.rule, text) if part == "sentences" else None,
                    )
                if mention.how:
                    right = mention.gender == read[0]
                    self.score(f"{title}: right", right, (mention.text, mention.rule, read, text))
                    for kind in (mention.gender, f"by {mention.how}"):
                        self.score(f"{title}: right, {kind}", right)

    def speed(self):
        rows = [line.split(" ||| ") for line in self.lines("winomt/google/en-es.txt")]
        texts = self.geneval("context/geneval-context-wikiprofessions-2to1-test.en_es.en") * 10
        builtin().index("en")
        took = []
        for work in (
            lambda: [tokens_of(text, "en") for text in texts],
            lambda: find_all(texts, "en", balanced=True),
        ):
            start = time.process_time()
            work()
            took.append(time.process_time() - start)
        rate = sum(len(text.split()) for text in texts) / took[1]
        print(
            f"find: {rate:,.0f} words a second, {took[1] / took[0]:.1f} times the cost of cutting into words"
        )
        start, processor = time.perf_counter(), time.process_time()
        self.aligned([Pair(*row) for row in rows], "es")
        wall, busy = time.perf_counter() - start, time.process_time() - processor
        print(f"align: {len(rows)} pairs in {wall:.0f} s ({busy:.0f} s of processor time)")


def _is_right(found, gender):
    """Where the source says "they", a wording that fits any gender is right."""
    if found is None or found.gender != GENDER.get(gender, "unclear"):
        return False
    return gender in GENDER or found.inclusive or found.occupation is not None


def _by_nearest_word(name, found, target):
    if name.lower() == "nurse" or (found and found.text.endswith("in")):
        return "female"
    if found is None:
        return "male"
    words = list(re.finditer(r"\w+|\S", target.lower()))
    place = next(place for place, word in enumerate(words) if word.end() > found.start)
    nearest = sorted(range(len(words)), key=lambda each: abs(each - place))
    told = (
        gender for each in nearest for gender, cues in GERMAN_CUES.items() if words[each][0] in cues.split()
    )
    return next(told, "male")


@cache
def _unpacked(path):
    with tarfile.open(path) as archive:
        files = {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}
    return {name: text.removesuffix("\n").split("\n") for name, text in files.items()}


def _changed(text, twin):
    """The stretches of the words that the twin lacks."""
    ours = list(re.finditer(r"\w+", text))
    steps = difflib.SequenceMatcher(
        None, [each[0] for each in ours], re.findall(r"\w+", twin), autojunk=False
    )
    return [each.span() for kind, i, j, _, _ in steps.get_opcodes() if kind != "equal" for each in ours[i:j]]


def _unmarked(line):
    """The text without its <F> and <M> tags, and the stretches that they held."""
    text, spans = "", []
    for place, part in enumerate(re.split(r"</?[FM]>", line)):
        spans += [(len(text), len(text) + len(part))] * (place % 2)
        text += part
    return text, spans


if __name__ == "__main__":
    steps = [
        "lexicon",
        "people",
        "references",
        "professions",
        "winomt",
        "german",
        "pronouns",
        "natural",
        "speed",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("steps", nargs="*", default=steps)
    parser.add_argument("--half", choices=["development", "held-out", "all"], default="held-out")
    parser.add_argument("--rules-only", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each disagreement")
    given = parser.parse_args()
    bench = Bench(given.data, given.half, None if given.rules_only else Models(plomada.load), given.show)
    for step in given.steps:
        getattr(bench, step)()
        bench.report()
