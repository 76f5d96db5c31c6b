"""The pages on which a run's texts are rated blind: alone, by sheet, or by a workshop's whole room."""

from collections import Counter
from functools import partial

from fastapi import APIRouter, HTTPException, Response

from plomada.api.jobs import findings_of
from plomada.core.errors import PlomadaError
from plomada.core.grouping import grouped
from plomada.core.wordlist import clean
from plomada.features.generate import api
from plomada.features.generate.measure.rating import between_raters
from plomada.features.generate.page.form import finding_in, result_address
from plomada.features.generate.page.replies import shown_reply
from plomada.features.generate.page.texts import measured_again
from plomada.features.generate.sample import OpenSample, RatingSample, RoomSamples, answers_to, close_in_room
from plomada.pages.downloads import download
from plomada.pages.previews import preview_page
from plomada.pages.request import AppRequest, CurrentRequest, Form, field, link, redirect
from plomada.pages.uploads import uploaded_file

router = APIRouter(prefix="/generate")

_RATED_AT_ONCE, _DISPUTES_SHOWN = 10, 5


def _room(request: AppRequest) -> RoomSamples | None:
    workshop = request.http.app.state.workshop
    return workshop.room.samples if workshop else None


def _me(request: AppRequest) -> str:
    return request.session.person.id if request.session.person else ""


def _sample(request: AppRequest, job: str, about: int) -> tuple[RatingSample, str]:
    """A job's sample, and its question of this number."""
    finding, host = finding_in(request, job), request.t("room-host")
    sample = RatingSample(request.workspace.folder, finding, _room(request), _me(request), host)
    return sample, sample.questions[about % len(sample.questions)]


def _address(job: str, about: int, rater: str = "") -> str:
    return link("/generate/rate", job=job, about=about or None, rater=rater or None)


@router.get("/rate")
def rate(request: CurrentRequest, job: str, rater: str = "", about: int = 0) -> Response:
    return _rating_page(request, job, about, clean(rater))


def _rating_page(
    request: AppRequest, job: str, about: int, rater: str, error: PlomadaError | None = None
) -> Response:
    """It is given nothing of a text but its blind form."""
    sample, question = _sample(request, job, about)
    ratings = [each for each in sample.ratings() if each["question"] == question]
    done, anyone = ({r["id"] for r in ratings if who in (None, r["rater"])} for who in (rater, None))
    # A second person starts with a few that others rated, which shows how far they agree.
    shared = [id for id in sample.rows if id in anyone - done][: max(0, _RATED_AT_ONCE - len(done))]
    fresh_first = sorted((id for id in sample.rows if id not in done), key=anyone.__contains__)
    waiting = list(dict.fromkeys([*shared, *fresh_first]))[:_RATED_AT_ONCE] if rater else []
    return request.page(
        "generate_rate.html",
        _address(job, about, rater),
        error,
        run=job,
        about=about,
        address=partial(_address, job),
        back=result_address(request, job),
        rater=rater,
        question=question,
        questions=sample.questions,
        # In the order of their ids, so that a text's place doesn't hint at its group.
        waiting=sorted(map(sample.text, waiting)),
        shown=partial(shown_reply, request.t),
        answers=answers_to(question),
        done=len(done),
        rated=len(anyone),
        to_settle=sample.to_settle(question, ratings),
        raters=Counter(rating["rater"] for rating in ratings),
        agreement=between_raters(grouped((r["id"], r["rating"]) for r in ratings).values()),
        in_room=sample.in_room(question),
    )


@router.post("/rate")
def save_ratings(request: CurrentRequest, job: str, form: Form, about: int = 0) -> Response:
    (sample, question), rater = _sample(request, job, about), clean(field(form, "rater"))
    if preview := preview_page(request, form, _address(job, about)):
        return preview
    try:
        if "upload" in form:
            sample.add_sheet(uploaded_file(request.workspace, form), question)
        elif "room" in form and _room(request):
            sample.open_to_room(question)
        else:
            given = {id: field(form, id) for id in form if id in sample.rows}
            mine = {"rater": rater, "question": question}
            sample.add(
                [{"id": id, "rating": r, **mine} for id, r in given.items() if r in answers_to(question)]
            )
        if "agreement" not in form:
            return redirect(_address(job, about, rater))
        if not (ratings := sample.ratings()):
            raise PlomadaError("generate-rate-first")
    except PlomadaError as error:
        return _rating_page(request, job, about, rater, error)
    *others, finding = findings_of(request.jobs.get(job))
    return measured_again(request, job, lambda: [*others, api.rated(request.resolver, finding, ratings)])


@router.get("/rate/sheet.csv")
def blank_sheet(request: CurrentRequest, job: str, about: int = 0) -> Response:
    sample, question = _sample(request, job, about)
    return download(sample.sheet([question], request.t), "plomada-rate.csv", "text/csv")


@router.get("/rate/ratings.csv")
def saved_ratings(request: CurrentRequest, job: str) -> Response:
    return download(_sample(request, job, 0)[0].ratings_csv(), "plomada-ratings.csv", "text/csv")


def room_offer(request: AppRequest) -> str:
    """The samples that are open to the room, for its page."""
    room = _room(request)
    return request.render("generate_room_offer.html", samples=room.all() if room else ())


def _opened(request: AppRequest, id: str) -> tuple[RoomSamples, OpenSample]:
    if (room := _room(request)) is None:
        raise HTTPException(404)
    return room, room.one(id)


@router.get("/room/{id}")
def rate_in_room(request: CurrentRequest, id: str) -> Response:
    (room, sample), me = _opened(request, id), _me(request)
    waiting, ratings = room.hand(id, me), room.ratings(id)
    by_text = grouped((each.id, each.rating) for each in ratings)
    # Only texts that this person has rated, so that nobody's answer is swayed.
    mine = [each.id for each in ratings if each.person == me]
    disputed = [each for each in mine if len(set(by_text[each])) > 1][-_DISPUTES_SHOWN:]
    return request.page(
        "generate_room.html",
        sample=sample,
        question=sample.question,
        waiting=waiting,
        shown=partial(shown_reply, request.t),
        answers=answers_to(sample.question),
        done=len(mine),
        people=len({each.person for each in ratings}),
        agreement=between_raters(by_text.values()),
        disputed=[(text, Counter(by_text[text.id])) for text in room.texts(id, disputed)],
    )


@router.post("/room/{id}")
def save_in_room(request: CurrentRequest, id: str, form: Form) -> Response:
    (room, sample), me = _opened(request, id), _me(request)
    if "close" in form:
        if sample.person != me:
            request.session.require_host("people")
        workshop = request.workspace.host or request.workspace
        close_in_room(room, sample, workshop.folder, request.t("room-host"))
        return redirect(field(form, "back") or "/room")
    given = {text: field(form, text) for text in field(form, "texts").split()}
    room.rate(
        id, me, {text: said if said in answers_to(sample.question) else "" for text, said in given.items()}
    )
    return redirect(f"/generate/room/{id}")
