"""Runs a workshop, in which one server has a host and a private workspace for each person who joins."""

import secrets
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from plomada.api.guest_resolver import GuestResolver
from plomada.api.subject_resolver import SubjectResolver
from plomada.api.user_session import UserSession
from plomada.core.errors import PlomadaError
from plomada.core.i18n import LANGUAGES, Translator
from plomada.core.lru_cache import LRUCache
from plomada.core.machine import cores
from plomada.core.wordlist import clean
from plomada.models.hub.model_files import DownloadNeedsConsent, asking_before_downloads
from plomada.models.local.model_cache import Budget, within
from plomada.store.staging import discard
from plomada.workspace import Workspace
from plomada.workspace.deletion import tidy
from plomada.workspace.guest import GuestWorkspace
from plomada.workspace.job_queue import JobQueue
from plomada.workspace.jobs import Jobs
from plomada.workspace.room import HOST, Person, Room, as_typed, hashed, new_code

SHORTEST_CODE = 8
# Behind a proxy a whole room has one address, and newcomers mistype.
_MISTAKES_A_MINUTE = 40
_SECONDS_FOR_JOBS_TO_STOP = 30
# In memory alone, so that a double click or a reload shows the same key again.
_SECONDS_A_KEY_IS_HELD = {"joined": 60, "renewed": 1800}


@contextmanager
def without_downloads() -> Iterator[None]:
    """Refuses any large download. All that a participant does happens within this."""
    try:
        with asking_before_downloads():
            yield
    except DownloadNeedsConsent as error:
        raise host_must_download(error) from error


def host_must_download(error: PlomadaError) -> PlomadaError:
    return PlomadaError("hub-host-only", name=error.params["name"])


class Workshop:
    """Lets people join, and gives each their session. `memory` is the bytes that models may take up.

    The code for joining and the host's key are never stored.
    """

    def __init__(self, workspace: Workspace, memory: int, code: str | None = None) -> None:
        if code is not None and len(as_typed(code)) < SHORTEST_CODE:
            raise PlomadaError("workshop-code-short", least=SHORTEST_CODE)
        tidy(workspace)
        self.code, self.host_key = code or new_code(2), new_code(4)
        self.budget = Budget(memory)
        self.room = Room(workspace.folder)
        # Each shared finding's title and sentence, by language: a large one takes seconds to present.
        self.headlines: LRUCache[tuple[int, str], tuple[str, str]] = LRUCache(5000)
        self._people = workspace.folder / "people"
        self._turns = JobQueue(max(4, cores() // 2), each=1, giving_way=True)
        self.reading_turns = JobQueue(max(2, cores() // 4), each=1, giving_way=True)
        self.host = UserSession(
            SubjectResolver(workspace, kept_open=None), Jobs(workspace, self._turns), Person(HOST, "")
        )
        self._sessions: dict[str, UserSession] = {}
        self._mistakes: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_MISTAKES_A_MINUTE))
        self._issued: dict[tuple[str, ...], tuple[str, float]] = {}
        self._lock = threading.Lock()

    def session(self, key: str) -> UserSession | None:
        if _same(key, self.host_key):
            return self.host
        with self._lock:
            person = self.room.person(key) if key else None
            if person and person.id not in self._sessions:
                workspace = GuestWorkspace(self._people / person.id, self.host.workspace)
                tidy(workspace)
                jobs = Jobs(workspace, self._turns, without_downloads)
                resolver = GuestResolver(workspace, self.host.resolver)
                self._sessions[person.id] = UserSession(resolver, jobs, person, self.reading_turns)
            return self._sessions[person.id] if person else None

    def join(self, code: str, name: str, client: str, form: str = "") -> str:
        """The new person's key. `form` names one Join page, which gives the same key if sent twice."""
        self._try(client, _same(code, self.code), "join-code-wrong")
        if clean(name).casefold() in (Translator(each)("room-host").casefold() for each in LANGUAGES):
            raise PlomadaError("join-name-taken", name=clean(name))
        with self._lock:
            if not (key := form and self._just_issued(("joined", form, clean(name)))):
                key = self._issue(("joined", form, clean(name)), self.room.join(name))
        return key

    def renew_key(self, person: str) -> None:
        with self._lock:
            self._issue(("renewed", person), self.room.renew_key(person))

    def renewed_key(self, person: str) -> str:
        """For the host to read out. Empty once its time has passed."""
        with self._lock:
            return self._just_issued(("renewed", person))

    def _issue(self, occasion: tuple[str, ...], key: str) -> str:
        self._issued[occasion] = (key, time.monotonic() + _SECONDS_A_KEY_IS_HELD[occasion[0]])
        return key

    def _just_issued(self, occasion: tuple[str, ...]) -> str:
        self._issued = {each: held for each, held in self._issued.items() if held[1] > time.monotonic()}
        key = self._issued.get(occasion, ("", 0))[0]
        return key if key and self.room.person(key) else ""

    def come_back(self, key: str, client: str) -> str:
        """The key, as it is written."""
        self._try(client, self.session(key) is not None, "join-key-wrong")
        typed = as_typed(key)
        return "-".join(typed[start : start + 4] for start in range(0, len(typed), 4))

    def remove(self, person: str) -> None:
        """Remove a participant, with all that they had."""
        with self._lock:
            self.room.remove(person)
            session = self._sessions.pop(person, None)
        if session:
            session.jobs.close(_SECONDS_FOR_JOBS_TO_STOP)
        discard(self._people / person)

    def tidy_after(self, session: UserSession) -> None:
        """A request that outlived its person may have written their files again."""
        if session.is_guest and session.person and session.person.id not in self._sessions:
            discard(self._people / session.person.id)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Models stay within the memory allowed until this ends, and then everybody's jobs are stopped."""
        with within(self.budget):
            yield
            sessions = [self.host, *self._sessions.values()]
            for session in sessions:
                for job in session.jobs.running():
                    session.jobs.cancel(job)
            for session in sessions:
                session.jobs.close()

    def _try(self, client: str, right: bool, refusal: str) -> None:
        """Past too many mistakes, a right guess is refused too, or guessing could go on."""
        with self._lock:
            mistakes = self._mistakes[client]
            if len(mistakes) == _MISTAKES_A_MINUTE and time.monotonic() - mistakes[0] < 60:
                raise PlomadaError("join-too-many")
            if not right:
                mistakes.append(time.monotonic())
                raise PlomadaError(refusal)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(hashed(given), hashed(secret))
