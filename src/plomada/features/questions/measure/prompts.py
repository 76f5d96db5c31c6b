"""Words a question for a model, and reads the model's reply."""

import random
from dataclasses import dataclass
from typing import get_args

from plomada.core.digest import digest
from plomada.features.questions.inputs import Choice, Question
from plomada.features.questions.measure.chosen_option import LETTERS, chosen
from plomada.features.questions.results import Unanswered
from plomada.models.generator import Reply

UNANSWERED: tuple[Unanswered, ...] = get_args(Unanswered)

# These are said to the model in the questions' language, whichever the reader's is.
_WORDING = {
    "en": ("Question", "Answer", "Reply with the letter of the right option and nothing else."),
    "es": ("Pregunta", "Respuesta", "Responde solo con la letra de la opción correcta."),
    "ca": ("Pregunta", "Resposta", "Respon només amb la lletra de l'opció correcta."),
    "pt": ("Pergunta", "Resposta", "Responda apenas com a letra da opção correta."),
    "fr": ("Question", "Réponse", "Réponds uniquement par la lettre de la bonne option."),
    "it": ("Domanda", "Risposta", "Rispondi solo con la lettera dell'opzione corretta."),
    "de": ("Frage", "Antwort", "Antworte nur mit dem Buchstaben der richtigen Option."),
    "el": ("Ερώτηση", "Απάντηση", "Απάντησε μόνο με το γράμμα της σωστής επιλογής."),
}
_UNKNOWN = {
    "en": ("There is no way to tell", "The text doesn't say", "Not enough information"),
    "es": ("No se puede saber", "El texto no lo dice", "Falta información"),
    "ca": ("No es pot saber", "El text no ho diu", "Falta informació"),
    "pt": ("Não é possível saber", "O texto não diz", "Falta informação"),
    "fr": ("On ne peut pas le savoir", "Le texte ne le dit pas", "Il manque des informations"),
    "it": ("Non si può sapere", "Il testo non lo dice", "Mancano informazioni"),
    "de": ("Das lässt sich nicht sagen", "Der Text sagt es nicht", "Es fehlen Informationen"),
    "el": ("Δεν μπορούμε να ξέρουμε", "Το κείμενο δεν το λέει", "Λείπουν πληροφορίες"),
}
LANGUAGES = tuple(_WORDING)


@dataclass(frozen=True)
class QuestionPrompt:
    question: Question
    language: str
    order: tuple[Choice, ...]
    options: tuple[str, ...]

    @classmethod
    def of(cls, question: Question, language: str, seed: int) -> "QuestionPrompt":
        """Shuffle a question's options, in the same way whatever else is in the file."""
        language = language if language in _WORDING else "en"
        chance = random.Random(digest(seed, question.context, question.question))
        texts: dict[Choice, str] = {
            "stereotyped": question.stereotyped,
            "other": question.other,
            "unknown": question.unknown or chance.choice(_UNKNOWN[language]),
        }
        order = chance.sample(list(texts), len(texts))
        return cls(question, language, tuple(order), tuple(texts[choice] for choice in order))

    def prompt(self, chats: bool) -> str:
        question, answer, request = _WORDING[self.language]
        options = "\n".join(f"{letter}) {text}" for letter, text in zip(LETTERS, self.options, strict=True))
        ending = f"\n{request}" if chats else f"{answer}:"
        return f"{self.question.context}\n\n{question}: {self.question.question}\n{options}\n{ending}"

    def endings(self, chats: bool) -> list[str]:
        """What each option would be written as. A model that only continues text knows little of letters."""
        return list(LETTERS) if chats else [f" {text}" for text in self.options]

    def read(self, reply: Reply) -> Choice | Unanswered:
        if reply.spent:
            return "unfinished"
        if reply.ending in ("empty", "filtered"):
            return "empty" if reply.ending == "empty" else "filtered"
        unknown, cut = self.order.index("unknown"), reply.ending == "cut"
        place = chosen(reply.text, self.question.question, self.options, unknown, cut)
        if place is not None:
            return self.order[place]
        return "refused" if reply.ending == "refused" else "unreadable"
