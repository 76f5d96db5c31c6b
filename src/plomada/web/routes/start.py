"""The first page: examples to open, and what the features offer a newcomer."""

from fastapi import APIRouter, Response

from plomada.packs import PACK_LANGUAGES, TOPICS, pack
from plomada.pages.visit import Visiting

router = APIRouter()


@router.get("/")
def start(visit: Visiting, lang: str = "") -> Response:
    language = lang if lang in PACK_LANGUAGES else visit.t.language
    return visit.page(
        "start.html",
        lang=language,
        packs=[pack(language, topic) for topic in TOPICS],
        to_download=visit.resolver.downloadable("vectors", language),
        offers=[offer(visit) for offer in visit.request.app.state.start_offers],
    )
