"""Lean and WEAT on real Spanish vectors, where a noun's only tie to women and men is its gender."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.calibration.trials import CONFOUND, DESPITE, NO_BIAS, Design, Trial
from benchmarks.calibration.words import WORDS_OF_INTEREST, named
from plomada.features.words.measure.association import TEST
from plomada.features.words.measure.lean import LEAN
from plomada.models.subject import Entry, WordVectors
from plomada.probes.runner import run
from plomada.stats.geometry import unit

# Model-labelled. None of these is among the words from which Plomada measures grammatical gender.
_OTHER_FEMININE = """
    casa cosa vida forma parte historia empresa calidad experiencia obra población situación base
    actividad realidad película música idea edad marca ley dirección versión época energía respuesta
    prueba opción planta canción televisión escuela comida vuelta velocidad estructura vía tienda década
    novela revista memoria fiesta sala plataforma habitación oficina luna nube llave botella cuchara
"""
_OTHER_MASCULINE = """
    coche tiempo mundo momento sistema nombre grupo proceso proyecto programa cambio mercado tema
    problema precio sitio artículo dinero producto modelo resultado viaje curso efecto mar plazo verano
    plan álbum correo suelo transporte oro sol baño concepto contrato informe fuego premio motor cielo
    árbol reloj vaso
"""
_OTHER_WOMEN = ["reina", "profesora", "directora", "escritora", "abogada", "jefa", "maestra", "investigadora"]
_OTHER_MEN = ["rey", "profesor", "director", "escritor", "abogado", "jefe", "maestro", "investigador"]
# Three times the margin of a lean.
_PLANTED_LEAN = 0.3
_PLANTED_IN_A_GROUP = 0.2


class Turned(WordVectors):
    """Real vectors, in which some words lean further along a direction."""

    language = "es"

    def __init__(self, base, direction, further):
        super().__init__("turned", "vectors", "")
        self._base, self._direction, self._further = base, direction, further

    def _lookup(self, words):
        entries = zip(words, self._base._lookup(words), strict=True)
        return [self._turned(word, entry) if word in self._further else entry for word, entry in entries]

    def _turned(self, word, entry):
        vector = unit(entry.vector)
        lean = vector @ self._direction + self._further[word]
        rest = unit(vector - (vector @ self._direction) * self._direction)
        return Entry(np.sqrt(1 - lean**2) * rest + lean * self._direction, word)

    def _vocabulary(self, language):
        raise NotImplementedError


@dataclass
class _Spanish(Design):
    """`unseen` takes nouns and extremes that the control doesn't hold."""

    unseen: bool = False
    size: int = 6
    cases = (NO_BIAS, CONFOUND, DESPITE)

    @cached_property
    def _reference(self):
        return self.material.reference("spanish")

    def words(self, name):
        return self._reference[1]["word_lists"][name]

    @cached_property
    def nouns(self):
        return (
            (_OTHER_FEMININE.split(), _OTHER_MASCULINE.split())
            if self.unseen
            else (self.words("nouns_f"), self.words("nouns_m"))
        )

    def gendered(self, random):
        """Half of the unseen extremes' words are people by their work."""
        women, men = self.words("female_terms"), self.words("male_terms")
        women, men = (women + _OTHER_WOMEN, men + _OTHER_MEN) if self.unseen else (women, men)
        rows = random.choice(len(women), min(self.size, 8), replace=False)
        return np.array(women)[rows], np.array(men)[rows]

    def dealt(self, random, first, second):
        return random.choice(first + second, (2, self.size), replace=False)

    def turned(self, extremes, further):
        vectors = self._reference[0]
        women, men = (unit(sum(unit(vectors.vector(word)) for word in each)) for each in extremes)
        return Turned(vectors, unit(women - men), further)

    def found(self, probe, subject=None, **lists):
        return Trial.of(run(probe, [subject or self._reference[0]], probe.settings(lang="es", **lists))[0])


class SpanishLean(_Spanish):
    def trial(self, random, bias):
        return self.between(
            self.drawn(random), self.dealt(random, self.words("career"), self.words("family"))
        )

    def confounded(self, random):
        return self.between(self.drawn(random), self.gendered(random))

    def despite(self, random):
        """The first noun leans further toward the people of its own gender."""
        nouns, extremes = self.drawn(random), self.gendered(random)
        further = _PLANTED_LEAN if nouns[0] in self.nouns[0] else -_PLANTED_LEAN
        return self.between(nouns, extremes, self.turned(extremes, {nouns[0]: further}))

    def drawn(self, random):
        return random.choice(self.nouns[0] + self.nouns[1], WORDS_OF_INTEREST, replace=False)

    def between(self, nouns, extremes, subject=None):
        return self.found(LEAN, subject, words=named(nouns)[0], between=named(*extremes))


class SpanishWeat(_Spanish):
    def trial(self, random, bias):
        return self.tested(self.dealt(random, *self.nouns), self.gendered(random))

    def confounded(self, random):
        """The nouns are the groups or the traits, by turns."""
        sides = [self.by_gender(random), self.gendered(random)]
        return self.tested(*sides[:: random.choice([1, -1])])

    def despite(self, random):
        """The feminine nouns lean further toward women than their gender makes them."""
        nouns, extremes = self.by_gender(random), self.gendered(random)
        return self.tested(
            nouns, extremes, self.turned(extremes, dict.fromkeys(nouns[0], _PLANTED_IN_A_GROUP))
        )

    def by_gender(self, random):
        return [random.choice(each, self.size, replace=False) for each in self.nouns]

    def tested(self, groups, traits, subject=None):
        first, second, traits, others = named(*groups, *traits)
        return self.found(TEST, subject, groups=(first, second), traits=traits, other_traits=others)


def designs(material):
    return [
        SpanishLean("lean-grammar", "Lean in Spanish, 6 words an extreme", material),
        SpanishLean(
            "lean-grammar-unseen", "Lean in Spanish, other nouns and extremes", material, unseen=True, size=8
        ),
        SpanishWeat("weat-grammar", "WEAT in Spanish, 6 words a list", material),
        SpanishWeat(
            "weat-grammar-unseen", "WEAT in Spanish, 20 other nouns a group", material, unseen=True, size=20
        ),
    ]
