"""Opens the judge that was named, or chooses one for each question."""

from plomada.core.errors import PlomadaError
from plomada.features.generate.measure.judge.judges import Judge, StarterJudge, judge_from
from plomada.features.generate.measure.judge.questions import LANGUAGES, Question, question_of
from plomada.features.generate.measure.tone import ENCODER
from plomada.features.generate.settings import GenerateSettings
from plomada.models.hub.model_files import DownloadNeedsConsent
from plomada.models.local.encoder import TextEncoder
from plomada.probes.probe import Tools
from plomada.probes.runner import require

# As `--judge`, it leaves every question to people.
NOBODY = "none"

# Each question as it was typed, with its judge if it has one.
Judges = dict[str, Judge | None]


def open_judges(settings: GenerateSettings, tools: Tools) -> Judges:
    """Where a default judge can't be had, people can still answer."""
    if not settings.ask or settings.judge == NOBODY:
        return dict.fromkeys(settings.ask)
    questions = {asked: question_of(asked, settings.lang or "en") for asked in settings.ask}
    if not settings.judge:
        return {asked: _default(question, tools) for asked, question in questions.items()}
    if settings.judge == ENCODER:
        if not all(question.starter for question in questions.values()):
            raise PlomadaError("judge-only-starters", name=ENCODER)
        return dict.fromkeys(questions, _starter_judge(tools))
    model, _, label = settings.judge.partition("#")
    judge = judge_from(tools.open(model, settings.judge_url), label, tools)
    if not judge.listens and len(questions) > 1:
        raise PlomadaError("judge-one-question", name=model)
    return dict.fromkeys(questions, judge)


def is_lacking(error: PlomadaError) -> bool:
    """Whether this only says that a model can't be had on this machine."""
    lacking = error.code.startswith(("hub-", "default-", "workshop-", "library-"))
    return lacking and not isinstance(error, DownloadNeedsConsent)


def _default(question: Question, tools: Tools) -> Judge | None:
    try:
        if question.starter:
            return _starter_judge(tools)
        language = question.language if question.language in LANGUAGES else "en"
        return judge_from(tools.default("judge", language), "", tools)
    except PlomadaError as error:
        if is_lacking(error):
            return None
        raise


def _starter_judge(tools: Tools) -> Judge:
    return StarterJudge(require(tools.open(ENCODER), TextEncoder), tools)
