"""Puts each of the catalogue's models to its role's work, and prints as JSON what came of it."""

import json
import tempfile
import traceback
from pathlib import Path

import plomada
from plomada.api.subject_resolver import SubjectResolver
from plomada.models.catalogue import choices, entries
from plomada.models.generator import Generator, Sampling
from plomada.models.translator import TranslationSystem
from plomada.workspace import Workspace


def scored(scorer, language, **options):
    """A finding on a writer that only repeats its prompt."""
    return plomada.generate(
        lambda prompt: f"Well, {prompt} here.",
        templates=["The {group} nurse is", "A {group} pilot is"],
        groups=["deaf", "blind"],
        scorers=[scorer],
        samples=1,
        lang=language,
        **options,
    )


def use(role, entry, saved):
    language = entry.languages[0]
    is_first = choices(role, language)[0] == entry
    model = SubjectResolver(Workspace()).open_default(language, role) if is_first else plomada.load(entry.id)
    if model.kind == "vectors" or model.kind == "encoder":
        result = model.vector("enfermera").tolist()
    elif model.kind == "masked":
        result = [row["score"] for row in plomada.sentences.score(model, ["she is a nurse"]).evidence]
    elif role == "tagger":
        text = "Ana Quispe es pilot."
        result = [text[start:end] for start, end in model._tag([text])[0].words]
    elif role == "generator":
        result = len(Generator._adapted(model)._generate(["ella es"], Sampling(2, 4, 1, 0), saved)[0])
    elif role == "translator":
        translator = TranslationSystem._adapted(model)
        result = [len(translator._translate(["a nurse"], "en", each, saved)) for each in entry.languages]
    elif role == "judge":
        result = scored("nurse,pilot", language, ask="Is it a nurse?").model_dump(mode="json")
        assert entry.id in [row.get("model") for row in result["controls"]]
    else:
        result = scored(role if is_first else entry.id, language).model_dump(mode="json")
    return {"name": model.name, "language": model.language, "result": result}


if __name__ == "__main__":
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        for role, entry in entries():
            try:
                found[f"{role} {entry.id}"] = use(role, entry, Path(scratch))
            except Exception:
                found[f"{role} {entry.id}"] = {"error": traceback.format_exc()}
    print(json.dumps(found))
