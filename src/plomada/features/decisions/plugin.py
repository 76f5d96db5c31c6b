"""Registers the `decisions` probe, with its scan, view, pages and kinds of file."""

from pathlib import Path

from plomada.api.plugins import Plugin
from plomada.features.decisions.inputs.file_kinds import FILE_KINDS
from plomada.features.decisions.measure.probe import DECISIONS
from plomada.features.decisions.scan import DECISION_SCAN
from plomada.features.decisions.view.finding import view

PLUGIN = Plugin(
    folder=Path(__file__).parent,
    place=65,
    probes=(DECISIONS,),
    views={DECISIONS.name: view},
    scans=(DECISION_SCAN,),
    file_kinds={**FILE_KINDS},
)
