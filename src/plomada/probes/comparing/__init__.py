"""Two stored findings compared, with no model opened."""

from plomada.probes.comparing.findings import COMPARE, compare_findings
from plomada.probes.comparing.items import Key, item_of, labels, numbered

__all__ = ["COMPARE", "Key", "compare_findings", "item_of", "labels", "numbered"]
