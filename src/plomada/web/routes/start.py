"""The first page."""

from fastapi import APIRouter, Response

from plomada.features.guide.steps import Guided
from plomada.models.catalogue import choices
from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from plomada.pages.visit import Visiting

router = APIRouter()


@router.get("/")
def start(visit: Visiting, lang: str = "") -> Response:
    language = lang if lang in PACK_LANGUAGES else visit.t.language
    packs = [pack(language, topic) for topic in TOPICS]
    to_download = [] if visit.resolver.default(language) else choices("vectors", language)
    return visit.page(
        "start.html", lang=language, packs=packs, to_download=to_download, guide=Guided.of(visit)
    )
