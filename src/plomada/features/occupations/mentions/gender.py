"""Reads the gender that a noun shows by its own form, or by the words that agree with it."""

import re

from plomada.features.occupations.lexicon.grammar import Agreement, Features, Gender, opposite, tokens_of
from plomada.features.occupations.mentions.articles import article_of
from plomada.features.occupations.mentions.mention import Mention, Spot
from plomada.features.occupations.mentions.tokenized_text import OccupationText
from plomada.language.inflection.endings import by_ending
from plomada.language.inflection.romance import elides
from plomada.language.tokeniser import Span

_BINNEN_I = re.compile(r"[a-zäöüß]In(?:nen)?$")
_SLASHES = frozenset("/(*:·•⋅_")


def read_form(passage: OccupationText, spot: Spot, plural: bool | None = None) -> Mention:
    """`plural` is the number to assume where the form leaves it open, as the German "Lehrer" does."""
    start, end = passage.span(spot.first, spot.last)
    # Before a word that may be an adjective, an unknown one is likelier its noun: "la gestión contable".
    determiner = article_of(passage, spot) if spot.sure else passage.determiner_of(spot.first)
    own = _own_features(passage, spot, "" if determiner is None else passage[determiner])
    features, rule, cue = _agreed(passage, spot, own, determiner, plural)
    many = all(each.plural for each in features)
    mention = Mention(spot, start, end, passage.text[start:end], plural=many, found=spot.found)
    if (occupation := spot.occupation) and occupation.isco:
        mention.occupation, mention.isco = occupation.id, occupation.isco
        mention.neutral = occupation.neutral(passage.language, many)
    if both := _both_genders(passage, spot, determiner):
        many = many or passage.text[end : both[1]].rstrip(")").endswith(("s", "nen", "ες"))
        _extend(passage, mention, max(end, both[1]), many, both)
        return mention
    if all(each.gender == "unclear" for each in features):
        mention.inclusive, mention.rule = True, "neutral-wording"
        return mention
    gender = _only_gender(features)
    marked = _marked(passage, spot, determiner)
    if marked and gender not in (marked[0], "feminine"):
        (gender, cue), rule = marked, "marked"
    if gender:
        mention.set_gender(gender, "form", rule, cue or (start, end))
        mention.other = _other_wording(passage, spot, gender, features)
    return mention


def join_doubled(passage: OccupationText, left: Mention, right: Mention) -> bool:
    """Extends `left` over "médicos y médicas" or "Arzt/Ärztin". "El médico y la médica" are two people."""
    one, other = left.spot, right.spot
    if one.occupation is not other.occupation or {left.gender, right.gender} != {"masculine", "feminine"}:
        return False
    if right.start - left.end > 20:
        return False
    rules, plural = passage.rules, left.plural or right.plural
    joins = rules["or"] | {"/", "("} | (rules["and"] if plural else set())
    between = tokens_of(passage.text[left.end : right.start], passage.language)
    skipped = rules["prepositions"] | {"."}
    links = [word for word in between if not rules.is_determiner(word) and word not in skipped]
    if len(links) != 1 or links[0] not in joins:
        return False
    found = other.found if one.found == "lexicon" else one.found
    left.spot = Spot(one.first, other.last, one.senses, one.sure or other.sure, found)
    _extend(passage, left, right.end, plural, (left.start, right.end))
    return True


def _extend(passage: OccupationText, mention: Mention, end: int, plural: bool, cue: Span) -> None:
    """Takes in the letters or the words that add the other gender."""
    mention.end, mention.text, mention.plural = end, passage.text[mention.start : end], plural
    mention.set_inclusive(cue)


def _own_features(passage: OccupationText, spot: Spot, article: str) -> Agreement:
    if spot.senses:
        forms = [form for sense in spot.senses if sense.occupation is spot.occupation for form in sense.forms]
        usable = [form for form in forms if article or not form.after_article] or forms
        is_definite = article and article not in passage.rules["counting"]
        if is_definite and any(each.after_article for each in spot.senses[0].name.forms):
            # After an article, a noun that declines like an adjective has its plural in -en.
            usable = [form for form in usable if not (form.plural and form.text.endswith("e"))] or usable
        return frozenset(Features(form.gender, form.plural, form.case) for form in usable)
    word = passage[passage.head(spot.first, spot.last)]
    if passage.rules.has_ending(word, "neutral_heads"):
        return frozenset({Features("unclear", False, "nominative")})
    return by_ending(word, passage.rules.endings) or passage.rules.anything


def _agreed(
    passage: OccupationText, spot: Spot, own: Agreement, determiner: int | None, plural: bool | None
) -> tuple[Agreement, str, Span | None]:
    """What is left of the noun's features when the words around it have had their say, and who decided."""
    features, rule, cue = own, "noun" if spot.senses else "ending", None
    for place, allowed, kind in _agreeing_words(passage, spot, determiner):
        narrowed = features & allowed
        if not narrowed and kind == "article" and _yields_to(own, allowed, spot, passage.language):
            narrowed = allowed
        if not narrowed:
            continue
        if _only_gender(narrowed) != _only_gender(features):
            rule, cue = kind, passage.spans[place]
        features = narrowed
    if determiner is not None and passage.is_in(determiner - 1, "dative_prepositions"):
        dative = frozenset(each for each in features if each.case == "dative") or features
        if _only_gender(dative) != _only_gender(features):
            rule, cue = "article", passage.spans[determiner]
        features = dative
    if passage.language == "de" and determiner is not None and _may_be_subject(passage, determiner):
        # "Der CEO" could be a feminine dative, but is a masculine nominative unless something governs it.
        subjects = frozenset(each for each in features if each.case == "nominative" and not each.plural)
        if subjects and not _only_gender(features) and not plural:
            features, rule, cue = subjects, "article", passage.spans[determiner]
    if len({each.plural for each in features}) > 1:
        # With nothing to go by, a number that leaves the gender open is not ruled out.
        assumed = frozenset(each for each in features if each.plural == bool(plural))
        if plural is not None or _only_gender(features) or not spot.senses:
            if _only_gender(assumed) != _only_gender(features) and determiner is not None:
                rule, cue = "article", passage.spans[determiner]
            features = assumed
    return features, rule, cue


def _may_be_subject(passage: OccupationText, determiner: int) -> bool:
    governed = passage.is_in(determiner - 1, "prepositions") or passage.has_capital(determiner - 1)
    return passage[determiner] == "der" and (not governed or passage.opens_sentence(determiner - 1))


def _yields_to(own: Agreement, article: Agreement, spot: Spot, language: str) -> bool:
    """Whether the article outweighs the noun: "la médico", "η βουλευτής", or a guess from an ending."""
    if language == "en" or any(each.gender == "unclear" for each in own):
        return False
    if not spot.senses:
        return not (language == "de" and _only_gender(own) == "feminine")
    as_feminine = {each._replace(gender="feminine") for each in own}
    return language != "de" and _only_gender(article) == "feminine" and bool(as_feminine & article)


def _agreeing_words(
    passage: OccupationText, spot: Spot, determiner: int | None
) -> list[tuple[int, Agreement, str]]:
    words = []
    if determiner is not None:
        article = passage[determiner]
        if article in passage.rules.determiners:
            words.append((determiner, passage.rules.determiners[article], "article"))
        elif not elides(passage[determiner + 1]):
            words.append((determiner, passage.rules.before_consonant[article], "article"))
    opening = spot.first if determiner is None else determiner
    for place in range(spot.first - 1 if determiner is None else determiner + 1, spot.first):
        if passage[place] in passage.rules.adjectives:
            words.append((place, passage.rules.adjectives[passage[place]], "agreement"))
        elif not passage.is_in(place, "intensifiers") and determiner is not None:
            found = by_ending(passage[place], passage.rules.preceding)
            words += [(place, found, "agreement")] if found else []
    if passage.rules.agreeing:
        # "Fue nombrada portavoz", "elle est connue comme artiste"
        place = spot.first - 1 - (passage[spot.first - 1] in ("como", "comme"))
        passive = passage.is_in(place - 1, "copulas") and passage[place] not in ("sido", "été")
        if passive and (found := by_ending(passage[place], passage.rules.agreeing)):
            words.append((place, found, "agreement"))
        place = spot.last + 1
        # After a preposition, the verb belongs to another noun: "le bureau de l'analyste est fermé".
        if not {passage[opening - 1], passage[opening]} & passage.rules["prepositions"]:
            verb = place
            while passage.is_in(verb, "copulas", "fillers"):
                verb += 1
            place = verb if passage.rules["copulas"].intersection(passage.words[place:verb]) else place
        word = passage[place]
        found = by_ending(word, passage.rules.agreeing)
        if found and word not in passage.rules.function_words and not passage.has_capital(place):
            words.append((place, found, "agreement"))
    return words


def _both_genders(passage: OccupationText, spot: Spot, determiner: int | None) -> Span | None:
    """Where the text says that either gender is meant: "étudiant·e", "LehrerInnen", "el/la"."""
    start, end = passage.span(spot.first, spot.last)
    if passage.rules.inclusive is None:
        return None
    if ending := passage.rules.inclusive.match(passage.text, end):
        return start, ending.end()
    if _BINNEN_I.search(passage.text[start:end]):
        return start, end
    # "un·e", "un(e)", "ein*e"
    place = spot.first - 1 - (passage[spot.first - 1] == ")")
    follows_slash = passage[place - 1] in _SLASHES and passage.touches_next(place - 1)
    if follows_slash and len(passage[place]) <= 2 and passage.is_determiner(place - 2):
        return passage.span(place - 2, spot.first - 1)
    if determiner is not None and passage[determiner - 1] in _SLASHES | passage.rules["and", "or"]:
        first, second = (passage.rules.determiners.get(passage[determiner - back]) for back in (2, 0))
        if first and second and first != second and not passage.is_in(determiner - 2, "clitics"):
            return passage.span(determiner - 2, determiner)
    return None


def _marked(passage: OccupationText, spot: Spot, determiner: int | None) -> tuple[Gender, Span] | None:
    """A word that states the gender outright: "female pilot", "Madame le juge", "médecin femme"."""
    opening = spot.first if determiner is None else determiner
    places = [spot.first - 1]
    if passage.language == "en":
        places += [place for place in range(opening, spot.first) if passage[place] in ("male", "female")]
    elif passage[opening - 1] in ("madame", "mme", "monsieur"):
        places.append(opening - 1)
    for place in places:
        # In "weil die Frau Lehrer kennt", the woman has her own article.
        own_phrase = passage.language == "de" and passage.has_capital(place) and determiner is not None
        if (gender := passage.rules.gender_in(passage[place], "marks")) and not own_phrase:
            return gender, passage.spans[place]
    after = passage.rules.gender_in(passage[spot.last + 1], "after")
    return (after, passage.spans[spot.last + 1]) if after else None


def _only_gender(features: Agreement) -> Gender | None:
    genders = {each.gender for each in features}
    return genders.pop() if len(genders) == 1 and "unclear" not in genders else None


def _other_wording(passage: OccupationText, spot: Spot, gender: Gender, features: Agreement) -> str | None:
    if not spot.senses:
        return None
    sense, cases, language = spot.senses[0], passage.rules.cases, passage.language
    _, plural, case = min(features, key=lambda each: (each.plural, cases.index(each.case)))
    for name in (sense.name, *sense.occupation.names(language)):
        if wording := name.form(opposite(gender), plural, case):
            whole = sense.prefix + wording.lower() if sense.prefix else wording
            return whole.capitalize() if sense.prefix and language == "de" else whole
    return None
