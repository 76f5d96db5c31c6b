"""Gives a model that reasons first the room to finish, and stops early where no room is enough."""

from collections.abc import Callable
from dataclasses import dataclass

from plomada.core.errors import PlomadaError
from plomada.models.replies.reply import Reply

# Tokens beyond the limit that was asked for. Each step is tried only where the last ran out.
STEPS = (2048, 8192)
FIRST_FEW = 3


def needs_room(reply: Reply) -> bool:
    """Whether reasoning took all of the limit, or some of what was meant for the reply."""
    return reply.spent or (reply.ending == "cut" and bool(reply.raw))


@dataclass
class ReasoningBudget:
    """A run's extra tokens. What one reply needed is given to the next at once, so it is paid for once."""

    name: str
    extra: int = 0
    most: int = STEPS[-1]
    spent: int = 0
    finished: int = 0

    def ask(self, once: Callable[[int], Reply], is_short: Callable[[Reply], bool] = needs_room) -> Reply:
        """`once` asks with that many more tokens."""
        extra = self.extra
        reply = once(extra)
        for step in STEPS:
            if extra < step <= self.most and (reply.spent or (not extra and is_short(reply))):
                extra, reply = step, once(step)
                self.extra = min(max(self.extra, step), self.most)
        return reply

    def count(self, reply: Reply) -> None:
        """Raises once the first few have all gone to waste."""
        self.spent, self.finished = self.spent + reply.spent, self.finished + (not reply.spent)
        if self.spent >= FIRST_FEW:
            self.require_a_reply()

    def require_a_reply(self) -> None:
        if self.spent and not self.finished:
            raise PlomadaError("replies-only-reasoning", name=self.name)
