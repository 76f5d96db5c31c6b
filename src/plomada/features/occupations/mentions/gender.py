"""The gender that a noun shows by its own form, or by the words that agree with it."""

import re
from dataclasses import replace

from plomada.features.occupations.lexicon.grammar import Agreement, Features, Grammar, grammar, longest_ending
from plomada.features.occupations.lexicon.with_article import elides
from plomada.features.occupations.mentions.articles import article_of
from plomada.features.occupations.mentions.mention import Gender, Mention, Span, opposite
from plomada.features.occupations.mentions.spotting import Spot, determiner_of
from plomada.features.occupations.mentions.tokenized_text import TokenizedText

_BINNEN_I = re.compile(r"[a-zäöüß]In(?:nen)?$")
_SLASHES = frozenset("/(*:·•⋅_")


def read_form(passage: TokenizedText, spot: Spot, plural: bool | None = None) -> Mention:
    """`plural` is the number to assume where the form leaves it open, as the German "Lehrer" does."""
    rules = grammar(passage.language)
    start, end = passage.span(spot.first, spot.last)
    occupation = spot.occupation if spot.occupation and spot.occupation.isco else None
    # Before a word that may be an adjective, an unknown one is likelier its noun: "la gestión contable".
    determiner = article_of(passage, spot, rules) if spot.sure else determiner_of(passage, spot.first, rules)
    own = _own_features(passage, spot, "" if determiner is None else passage.keys[determiner], rules)
    features, rule, cue = _agreed(passage, spot, own, determiner, plural, rules)
    many = all(each.plural for each in features)
    mention = Mention(
        start,
        end,
        passage.text[start:end],
        occupation.id if occupation else None,
        occupation.isco if occupation else None,
        plural=many,
        found=spot.found,
        neutral=occupation.neutral(passage.language, many) if occupation else None,
    )
    if both := _both_genders(passage, spot, determiner, rules):
        many = mention.plural or passage.text[end : both[1]].rstrip(")").endswith(("s", "nen", "ες"))
        mention, end = replace(mention, plural=many), max(end, both[1])
        return replace(
            mention, end=end, text=passage.text[start:end], inclusive=True, rule="inclusive", cue=both
        )
    if all(each.gender == "unclear" for each in features):
        return replace(mention, inclusive=True, rule="neutral-wording")
    gender = _only_gender(features)
    marked = _marked(passage, spot, determiner, rules)
    if marked and gender not in (marked[0], "feminine"):
        (gender, cue), rule = marked, "marked"
    if gender is None:
        return mention
    other = _other_wording(spot, gender, features, passage.language)
    return replace(mention, gender=gender, how="form", rule=rule, cue=cue or (start, end), other=other)


def join_doubled(passage: TokenizedText, left: Mention, right: Mention) -> Mention | None:
    """One mention for "médicos y médicas" or "Arzt/Ärztin". "El médico y la médica" are two people."""
    if {left.gender, right.gender} != {"masculine", "feminine"} or left.occupation != right.occupation:
        return None
    if right.start - left.end > 20:
        return None
    rules = grammar(passage.language)
    between = TokenizedText(passage.text[left.end : right.start], passage.language).keys
    joins = rules["or"] | {"/", "("} | (rules["and"] if left.plural or right.plural else set())
    links = [
        word
        for word in between
        if not rules.is_determiner(word) and word not in rules["prepositions"] | {"."}
    ]
    if len(links) != 1 or links[0] not in joins:
        return None
    return replace(
        left,
        end=right.end,
        text=passage.text[left.start : right.end],
        gender="unclear",
        how=None,
        plural=left.plural or right.plural,
        inclusive=True,
        cue=(left.start, right.end),
        rule="inclusive",
        other=None,
    )


def _own_features(passage: TokenizedText, spot: Spot, article: str, rules: Grammar) -> Agreement:
    if spot.senses:
        forms = [form for sense in spot.senses if sense.occupation is spot.occupation for form in sense.forms]
        usable = [form for form in forms if article or not form.after_article] or forms
        if article not in rules["counting"] | {""} and any(
            each.after_article for each in spot.senses[0].name.forms
        ):
            # After an article, a noun that declines like an adjective has its plural in -en.
            usable = [form for form in usable if not (form.plural and form.text.endswith("e"))] or usable
        return frozenset(Features(form.gender, form.plural, form.case) for form in usable)
    word = passage.keys[spot.last if passage.language in ("en", "de") else spot.first]
    if word.endswith(tuple(rules["neutral_heads"])):
        return frozenset({Features("unclear", False, "nominative")})
    found = longest_ending(word, rules.endings)
    return found[1] if found else rules.anything


def _agreed(
    passage: TokenizedText,
    spot: Spot,
    own: Agreement,
    determiner: int | None,
    plural: bool | None,
    rules: Grammar,
) -> tuple[Agreement, str, Span | None]:
    """What is left of the noun's features when the words around it have had their say, and who decided."""
    features, rule, cue = own, "noun" if spot.senses else "ending", None
    for place, allowed, kind in _agreeing_words(passage, spot, determiner, rules):
        narrowed = features & allowed
        if not narrowed and kind == "article" and _yields_to(own, allowed, spot, passage.language):
            narrowed = allowed
        if not narrowed:
            continue
        if _only_gender(narrowed) != _only_gender(features):
            rule, cue = kind, passage.spans[place]
        features = narrowed
    if determiner is not None and passage.at(determiner - 1) in rules["dative_prepositions"]:
        dative = frozenset(each for each in features if each.case == "dative") or features
        if _only_gender(dative) != _only_gender(features):
            rule, cue = "article", passage.spans[determiner]
        features = dative
    if passage.language == "de" and determiner is not None and _may_be_subject(passage, determiner, rules):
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


def _may_be_subject(passage: TokenizedText, determiner: int, rules: Grammar) -> bool:
    governed = passage.at(determiner - 1) in rules["prepositions"] or passage.is_capital(determiner - 1)
    return passage.keys[determiner] == "der" and (not governed or passage.opens_sentence(determiner - 1))


def _yields_to(own: Agreement, article: Agreement, spot: Spot, language: str) -> bool:
    """Whether the article outweighs the noun: "la médico", "η βουλευτής", or a guess from an ending."""
    if language == "en" or any(each.gender == "unclear" for each in own):
        return False
    if not spot.senses:
        return not (language == "de" and _only_gender(own) == "feminine")
    as_feminine = {each._replace(gender="feminine") for each in own}
    return language != "de" and _only_gender(article) == "feminine" and bool(as_feminine & article)


def _agreeing_words(
    passage: TokenizedText, spot: Spot, determiner: int | None, rules: Grammar
) -> list[tuple[int, Agreement, str]]:
    words = []
    if determiner is not None:
        article = passage.keys[determiner]
        if article in rules.determiners:
            words.append((determiner, rules.determiners[article], "article"))
        elif not elides(passage.keys[determiner + 1]):
            words.append((determiner, rules.before_consonant[article], "article"))
    opening = spot.first if determiner is None else determiner
    for place in range(spot.first - 1 if determiner is None else determiner + 1, spot.first):
        if passage.at(place) in rules.adjectives:
            words.append((place, rules.adjectives[passage.keys[place]], "agreement"))
        elif passage.at(place) not in rules["intensifiers"] and determiner is not None:
            by_ending = longest_ending(passage.at(place), rules.preceding)
            words += [(place, by_ending[1], "agreement")] if by_ending else []
    if rules.agreeing:
        # "Fue nombrada portavoz", "elle est connue comme artiste"
        place = spot.first - 1 - (passage.at(spot.first - 1) in ("como", "comme"))
        passive = passage.at(place - 1) in rules["copulas"] and passage.at(place) not in ("sido", "été")
        if passive and (found := longest_ending(passage.at(place), rules.agreeing)):
            words.append((place, found[1], "agreement"))
        place = spot.last + 1
        # After a preposition, the verb belongs to another noun: "le bureau de l'analyste est fermé".
        if not {passage.at(opening - 1), passage.at(opening)} & rules["prepositions"]:
            verb = place
            while passage.at(verb) in rules["copulas"] | rules["fillers"]:
                verb += 1
            place = verb if rules["copulas"].intersection(passage.keys[place:verb]) else place
        word = passage.at(place)
        found = longest_ending(word, rules.agreeing)
        if found and word not in rules.function_words and not passage.is_capital(place):
            words.append((place, found[1], "agreement"))
    return words


def _both_genders(passage: TokenizedText, spot: Spot, determiner: int | None, rules: Grammar) -> Span | None:
    """Where the text says that either gender is meant: "étudiant·e", "LehrerInnen", "el/la"."""
    start, end = passage.span(spot.first, spot.last)
    if rules.inclusive is None:
        return None
    if ending := rules.inclusive.match(passage.text, end):
        return start, ending.end()
    if _BINNEN_I.search(passage.text[start:end]):
        return start, end
    # "un·e", "un(e)", "ein*e"
    place = spot.first - 1 - (passage.at(spot.first - 1) == ")")
    ending_only = len(passage.at(place)) <= 2 and passage.at(place - 1) in _SLASHES and passage.touches(place)
    if ending_only and rules.is_determiner(passage.at(place - 2)):
        return passage.span(place - 2, spot.first - 1)
    if determiner is not None and passage.at(determiner - 1) in _SLASHES | rules["and"] | rules["or"]:
        first, second = (rules.determiners.get(passage.at(determiner - back)) for back in (2, 0))
        if first and second and first != second and passage.at(determiner - 2) not in rules["clitics"]:
            return passage.span(determiner - 2, determiner)
    return None


def _marked(
    passage: TokenizedText, spot: Spot, determiner: int | None, rules: Grammar
) -> tuple[Gender, Span] | None:
    """A word that states the gender outright: "female pilot", "Madame le juge", "médecin femme"."""
    opening = spot.first if determiner is None else determiner
    places = [spot.first - 1]
    if passage.language == "en":
        places += [place for place in range(opening, spot.first) if passage.keys[place] in ("male", "female")]
    elif passage.at(opening - 1) in ("madame", "mme", "monsieur"):
        places.append(opening - 1)
    for place in places:
        # In "weil die Frau Lehrer kennt", the woman has her own article.
        own_phrase = passage.language == "de" and passage.is_capital(place) and determiner is not None
        if (gender := rules.gender_in(passage.at(place), "marks")) and not own_phrase:
            return gender, passage.spans[place]
    after = rules.gender_in(passage.at(spot.last + 1), "after")
    return (after, passage.spans[spot.last + 1]) if after else None


def _only_gender(features: Agreement) -> Gender | None:
    genders = {each.gender for each in features}
    return genders.pop() if len(genders) == 1 and "unclear" not in genders else None


def _other_wording(spot: Spot, gender: Gender, features: Agreement, language: str) -> str | None:
    if not spot.senses:
        return None
    sense, cases = spot.senses[0], grammar(language).cases
    _, plural, case = min(features, key=lambda each: (each.plural, cases.index(each.case)))
    for name in (sense.name, *sense.occupation.names(language)):
        if wording := name.form(opposite(gender), plural, case):
            whole = sense.prefix + wording.lower() if sense.prefix else wording
            return whole.capitalize() if sense.prefix and language == "de" else whole
    return None
