"""Where a command's models compute: which device, and on which machines."""

from collections.abc import Iterator
from contextlib import contextmanager

from plomada.models.local.devices import AUTO, on_device, present, spelled
from plomada.store.cluster import on_cluster


@contextmanager
def computing(device: object = None, cluster: str | None = None) -> Iterator[None]:
    """Both are checked before any work, whether or not a model will need them."""
    with on_device(checked_device(device, here=not cluster)), on_cluster(cluster):
        yield


def checked_device(device: object, here: bool = True) -> str | None:
    """A cluster's workers check their own."""
    name = None if device is None else spelled(device)
    if here and name and name != AUTO:
        present(name)
    return name
