"""Changes the words that agree from afar: "felicitarla", or the adjective of "mi hija está cansada"."""

from plomada.language.inflection.forms import WordForm
from plomada.language.swapping.spanish import mentions, verbs, words
from plomada.language.swapping.spanish.mentions import is_governed, opens_clause, same_sentence
from plomada.language.swapping.spanish.phrases import QUOTES, NounPhrase, put_form
from plomada.language.swapping.spanish.pronouns import CLITICS, clitic_is_flipped
from plomada.language.swapping.spanish.words import ARTICLES, adjective
from plomada.language.swapping.swap_text import SwapText, UnsafeError
from plomada.language.word_tables import OTHER

_IMPERSONAL = words.TABLES["impersonal"]


class DistantAgreement:
    """Finds what each such word agrees with, and changes it if that has changed."""

    def __init__(self, passage: SwapText, phrases: list[NounPhrase]) -> None:
        self.passage = passage
        self.mentions = sorted(phrases, key=lambda each: (each.last, -each.first))
        self._inside = {index for each in phrases for index in range(each.first, each.last + 1)}
        self._flipped = {(each.gender, each.plural) for each in phrases if each.flipped}

    def mend(self) -> None:
        passage = self.passage
        for index, word in enumerate(passage.words):
            if index in self._inside or index in passage.settled or not passage.is_word(index):
                continue
            if word in CLITICS and mentions.is_clitic(passage, index):
                verb = index + 2 if passage[index + 1] in verbs.PERFECT else index + 1
                self._mend_clitic(index, "", word, passage[verb])
            elif word in ARTICLES:
                self._mend_headless(index)
            elif word in ("nosotros", "nosotras", "vosotros", "vosotras"):
                self._mend_speakers(index)
            elif form := adjective(word):
                if self._may_flip(form) and self._is_flipped(index, index, form):
                    self._flip(index, form)
            elif word.endswith(("la", "lo", "las", "los")) and (joined := verbs.attached_clitic(word)):
                self._mend_clitic(index, word[: -len(joined[1])], joined[1], joined[0])

    def _may_flip(self, form: WordForm) -> bool:
        return (form.gender, form.plural) in self._flipped

    def _flip(self, index: int, form: WordForm) -> None:
        assert form.gender is not None
        put_form(self.passage, index, form, OTHER[form.gender])

    def _before(self, index: int, form: WordForm) -> list[NounPhrase]:
        """The mentions that a word could agree with, the nearest first."""
        return [each for each in reversed(self.mentions) if each.last < index and each.agrees(form)]

    def _mend_speakers(self, index: int) -> None:
        form = words.PRONOUNS[self.passage[index]]
        spoken_to = self.passage[index].startswith("v")
        if self._may_flip(form) and (self._addressee(form) if spoken_to else self._speaker(form)):
            self._flip(index, form)
            if self.passage[index - 1] in ("todos", "todas"):
                self._flip(index - 1, words.DETERMINERS[self.passage[index - 1]])

    def _mend_headless(self, index: int) -> None:
        form, last = ARTICLES[self.passage[index]], mentions.without_noun(self.passage, index)
        if last is not None and self._may_flip(form) and self._is_flipped(index, last, form):
            self._flip(index, form)
            if last > index and (ranking := adjective(self.passage[last])):
                self._flip(last, ranking)
        self.passage.keep(index, last or index)

    def _mend_clitic(self, index: int, stem: str, clitic: str, verb: str) -> None:
        form = CLITICS[clitic]
        if form.gender and clitic_is_flipped(self.passage, clitic, verb, self._before(index, form)):
            self.passage.put(index, stem + form.spelled(OTHER[form.gender]))

    def _is_flipped(self, index: int, last: int, form: WordForm) -> bool:
        """Whether what the word at `index` describes has changed gender."""
        passage, word = self.passage, self.passage[last]
        if word == "solo" and passage.is_word(last + 1) and passage[last + 1] != "y":
            return False
        if word in words.LEADING and words.could_be_noun(passage[last + 1]) and not word.startswith("mism"):
            return False
        personal = word in words.PERSONAL or (word.startswith("segur") and passage[last + 1] == "de")
        verb = self._word_before(index)
        if word.startswith("mism"):
            if passage[verb] in ("mí", "conmigo", "yo") or passage[index - 1] == "yo":
                return self._speaker(form)
            if passage[index - 1] in ("usted", "ustedes", "ti", "tú", "contigo"):
                return self._addressee(form)
            return passage[index - 1] in ("sí", "si", "consigo") and self._reflexive(index, form)
        if passage[index] in ARTICLES and passage[index - 1] == ",":
            named = self._ending_at(index - 2)
            return bool(named and named.flipped and named.agrees(form) and not named.addressed)
        if self._is_copula(verb):
            return self._subject_is_flipped(verb, last, form, personal)
        if passage[verb] in verbs.PERFECT or passage[verb] in words.PREPOSITIONS or passage[verb] == "lo":
            return False
        if not personal and not (passage[verb] == "como" and word in words.PEOPLE):
            return self._has_no_other_owner(index, form)
        if verbs.is_surely_verb(passage[verb]) and verbs.person_of(passage[verb]) == 1:
            return self._speaker(form)
        return self._nearest_person(index, form)

    def _has_no_other_owner(self, index: int, form: WordForm) -> bool:
        """As in "un presidente de la Comisión italiano" or "la mujer obra guiada por la razón"."""
        passage, word, after = self.passage, self.passage[index], self.passage[index + 1]
        earlier = [each for each in self._before(index, form) if same_sentence(passage, each.last, index)]
        if not earlier or any(not each.flipped or each.addressed for each in earlier):
            return False
        if word in words.NATIONALITIES:
            return index - 1 in self._inside
        has_its_own = after in words.BARE_ARTICLES or after in words.POSSESSIVES or after == "que"
        stands_free = not has_its_own and not verbs.is_infinitive(after) and word not in _IMPERSONAL
        follows_verb = verbs.is_infinitive(passage[index - 1]) or verbs.is_verb(passage[index - 1])
        if not stands_free or index - 1 in self._inside:
            return False
        if follows_verb and words.is_participle(word):
            return True
        if follows_verb and form.plural and not words.could_be_noun(after):
            raise UnsafeError("swap-unsafe-agreement")
        return False

    def _word_before(self, index: int) -> int:
        """Past adverbs and the earlier adjectives of a series: "es muy lista y bastante alta"."""
        passage, before = self.passage, index - 1
        while True:
            if (words.is_adverb(passage[before]) and passage[before] != "sí") or passage[before] in QUOTES:
                before -= 1
            elif passage[before] in (",", *words.LINKING) and self._describes(before - 1):
                before -= 2
            elif self._describes(before) and not self._is_copula(before):
                before -= 1
            elif (subject := self._ending_at(before)) and self._is_copula(subject.first - 1):
                # "¿Está tu madre cansada?"
                return subject.first - 1 if not is_governed(passage, subject) else before
            else:
                return before

    def _describes(self, index: int) -> bool:
        word = self.passage[index]
        is_adjective = bool(adjective(word)) or words.is_plain_adjective(word)
        return is_adjective and index not in self._inside and self.passage[index - 1] not in verbs.PERFECT

    def _ending_at(self, index: int) -> NounPhrase | None:
        return next((each for each in self.mentions if each.last == index), None)

    def _is_copula(self, index: int) -> bool:
        passage, word = self.passage, self.passage[index]
        perfect = passage[index - 1] in verbs.PERFECT
        if index in self._inside or (word.endswith(("ado", "ido", "to", "cho")) and not perfect):
            return word == "siento" and passage[index - 1] == "me"
        reflexive = passage[index - 1 - perfect] in ("se", "me", "te", "nos") or word.endswith(("rse", "rme"))
        return word in verbs.COPULAS or (reflexive and word in verbs.REFLEXIVE_COPULAS)

    def _verb_group(self, verb: int) -> tuple[int, int]:
        """Where "no se ha podido sentir" starts, and its person."""
        passage, start, finite = self.passage, verb, verb
        while start - 1 not in self._inside:
            word, helped = passage[start - 1], passage[finite]
            needs_helper = verbs.is_infinitive(helped) or helped.endswith(("do", "to", "cho"))
            helper = start - (2 if word in ("a", "de", "que") else 1)
            if needs_helper and (passage[helper] in verbs.MODALS or passage[helper] in verbs.PERFECT):
                start = finite = helper
            elif needs_helper and word in verbs.COPULAS:
                start = finite = start - 1
            elif word in words.CLITICS or words.is_adverb(word):
                start -= 1
            else:
                break
        around = passage.words[start : verb + 2]
        if "yo" in around or ("me" in around and passage[verb] in verbs.REFLEXIVE_COPULAS):
            return start, 1
        return start, 2 if "usted" in around or "ustedes" in around else verbs.person_of(passage[finite])

    def _subject_is_flipped(self, verb: int, last: int, form: WordForm, personal: bool) -> bool:
        passage = self.passage
        start, person = self._verb_group(verb)
        if person == 2:
            return self._addressee(form)
        subject = self._stated_subject(start, verb, last, form, personal)
        if person == 1:
            return subject.flipped if subject and form.plural else self._speaker(form)
        if subject:
            return subject.flipped
        after = passage[last + 1]
        of_a_situation = passage[last] in _IMPERSONAL or after == "que" or verbs.is_infinitive(after)
        if form.gender == "m" and not form.plural and of_a_situation and not personal:
            return False
        earlier = [each for each in self._before(start, form) if not each.addressed]
        if personal or not earlier:
            people = [each for each in earlier if each.person]
            return people[0].flipped if people else personal and not earlier and self._addressee(form)
        subjects = [each for each in earlier if opens_clause(passage, each)]
        likeliest = subjects[0] if subjects else earlier[0]
        if likeliest.flipped and not earlier[0].flipped and not is_governed(passage, earlier[0]):
            raise UnsafeError("swap-unsafe-agreement")
        return likeliest.flipped

    def _stated_subject(
        self, start: int, verb: int, last: int, form: WordForm, personal: bool
    ) -> NounPhrase | None:
        passage = self.passage
        if passage[start - 1] in ("que", "quien", "quienes", "cual", "cuales"):
            if antecedent := self._antecedent(start - 1, form, personal):
                return antecedent
        elif passage[start - 1] not in mentions.CLAUSE_WORDS:
            for each in self._before(start, form):
                if opens_clause(passage, each) and self._in_one_clause(each, start):
                    return each
        later = (each for each in self.mentions if verb < each.first <= last + 1 and each.agrees(form))
        return next((each for each in later if not is_governed(passage, each)), None)

    def _antecedent(self, relative: int, form: WordForm, personal: bool) -> NounPhrase | None:
        """What "que" stands for: the phrase before it, or one that this phrase completes with "de"."""
        passage, chain = self.passage, []
        end = relative - 1 - (passage[relative - 1] in ARTICLES and passage[relative] != "que")
        end -= passage[end] == ","
        while mention := self._ending_at(end):
            chain += [each for each in self.mentions if each.last == end and each.agrees(form)]
            if not is_governed(passage, mention):
                break
            end = mention.first - (1 if passage[mention.first] in ("al", "del") else 2)
        if len(chain) > 1:
            return next((each for each in chain if each.person == personal), chain[0])
        return chain[0] if chain and not chain[0].addressed else None

    def _in_one_clause(self, subject: NounPhrase, start: int) -> bool:
        """Only complements, a relative clause or an aside between commas part a subject from its verb."""
        passage, relative = self.passage, False
        between = [at for at in range(subject.last + 1, start) if at not in self._inside]
        for at in between:
            follows_noun = at - 1 in self._inside or passage[at - 1] in (",", *words.PREPOSITIONS)
            if passage[at] in ("que", "quien", "cual", "donde") and follows_noun:
                relative = True
            elif passage[at] in words.SUBORDINATING or passage[at] in ("pero", ";", ":"):
                is_aside = passage[at - 1] == "," and passage[start - 1] == ","
                if not is_aside:
                    return False
        commas = sum(passage[at] == "," for at in between)
        return same_sentence(passage, subject.last, start) and (commas != 1 or relative or len(between) == 1)

    def _reflexive(self, index: int, form: WordForm) -> bool:
        earlier = self._before(index, form)
        subjects = [each for each in earlier if opens_clause(self.passage, each)]
        people = [each for each in earlier if each.person and not each.addressed]
        acting = [each for each in subjects if each.person and same_sentence(self.passage, each.last, index)]
        return any(each.flipped for each in (acting or subjects or people)[:1])

    def _nearest_person(self, index: int, form: WordForm) -> bool:
        earlier = [each for each in self._before(index, form) if not each.addressed]
        later = [each for each in self.mentions if each.first > index and each.agrees(form)]
        if not earlier and self.passage.opens_sentence(index):
            return any(each.flipped and same_sentence(self.passage, index, each.first) for each in later[:1])
        people = [each for each in earlier if each.person and same_sentence(self.passage, each.last, index)]
        return bool(people) and people[0].flipped

    def _addressee(self, form: WordForm) -> bool:
        flipped = (each for each in self.mentions if each.flipped and each.agrees(form))
        return any(each.addressed or self._is_said_to_be(each, 2) for each in flipped)

    def _speaker(self, form: WordForm) -> bool:
        flipped = (each for each in self.mentions if each.flipped and each.agrees(form))
        return any(self._is_said_to_be(each, 1) for each in flipped)

    def _is_said_to_be(self, mention: NounPhrase, person: int) -> bool:
        """As in "soy madre", "nosotros, los diputados" or "como ministra, …"."""
        passage, before = self.passage, mention.first - 1
        if passage[before] in verbs.BEING:
            return self._verb_group(before)[1] == person
        in_the_role = passage[before] == "como" and passage[mention.first] not in ARTICLES
        pronoun = passage[before - (passage[before] == ",")]
        return person == 1 and (in_the_role or pronoun in ("nosotros", "nosotras"))
