"""Two stored findings compared, with no model opened."""

from plomada.probes.comparing.findings import COMPARE, difference
from plomada.probes.comparing.items import Key, item_of, labels, numbered

__all__ = ["COMPARE", "Key", "difference", "item_of", "labels", "numbered"]
