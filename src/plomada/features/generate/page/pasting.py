"""The form of any page whose prompts are copied into a chat window, and whose replies are pasted back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from plomada.core.digest import digest
from plomada.core.errors import PlomadaError
from plomada.features.generate import api
from plomada.pages.frame import PageForm

MOST_PROMPTS = 300


@dataclass(frozen=True)
class Box:
    """`text` is what is copied. A reply is kept under it, so it survives any change to the form."""

    text: str

    @property
    def name(self) -> str:
        return f"reply-{digest(self.text)[:16]}"


class PastingForm(PageForm):
    """Its template uses the macros of `paste_sheet.html`."""

    def as_posted(self) -> Self:
        """The replies go to a file, which the address names."""
        form = super().as_posted()
        typed = {key: form.get(key).replace("\r\n", "\n") for key in form.query if key.startswith("reply-")}
        token = api.save_replies(self.request.workspace, form.get("replies"), typed)
        return form.edited(*typed, replies=token) if token else form.edited(*typed, "replies")

    def is_half_done(self) -> bool:
        try:
            replies = self.replies()
            return bool(replies) and any(box.name not in replies for box in self.boxes())
        except PlomadaError:
            return False

    def replies(self) -> dict[str, str]:
        return api.pasted_replies(self.request.workspace, self.get("replies"))

    def boxes(self) -> Sequence[Box]:
        raise NotImplementedError
