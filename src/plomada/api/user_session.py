"""One person's place in the app: their subjects, workspace and jobs, and what a workshop allows them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, TypeVar

from plomada.api.guest_resolver import GuestResolver
from plomada.api.subject_resolver import SubjectResolver
from plomada.core.errors import PlomadaError
from plomada.workspace import Workspace
from plomada.workspace.deletion import tidy
from plomada.workspace.job_queue import JobQueue
from plomada.workspace.jobs import Jobs
from plomada.workspace.room import Person

__all__ = ["Jobs", "Person", "UserSession", "Workspace"]

T = TypeVar("T")


@dataclass(frozen=True)
class UserSession:
    """What a request works with. `person` and `reading_turns` are None outside a workshop."""

    resolver: SubjectResolver
    jobs: Jobs
    person: Person | None = None
    reading_turns: JobQueue | None = None

    @classmethod
    def alone(cls, workspace: Workspace) -> "UserSession":
        """The only session of an app that is no workshop. What a killed server left is cleared away first."""
        tidy(workspace)
        return cls(SubjectResolver(workspace), Jobs(workspace))

    @property
    def workspace(self) -> Workspace:
        return self.resolver.workspace

    @property
    def is_guest(self) -> bool:
        return isinstance(self.resolver, GuestResolver)

    @contextmanager
    def running(self) -> Iterator[None]:
        """When this ends, its jobs are stopped."""
        yield
        self.jobs.close()

    def in_turn(self, work: Callable[[], T]) -> T:
        """Long work whose answer the request waits for. A participant's takes its turn, as a job does."""
        return self.jobs.in_turn(work) if self.is_guest else work()

    def in_reading_turn(self, work: Callable[[], T]) -> T:
        """Reading a file for a preview. It has a queue of its own, so that it never waits for a training."""
        return self.jobs.in_turn(work, self.reading_turns) if self.is_guest else work()

    def require_host(self, what: Literal["models", "paths", "services", "people"]) -> None:
        if self.is_guest:
            raise PlomadaError(f"host-only-{what}")
