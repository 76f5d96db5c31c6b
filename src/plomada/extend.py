"""What an outside package needs in order to add probes and subjects."""

from plomada.api.functions import probe_function
from plomada.api.plugins import Plugin
from plomada.core.finding import Estimate
from plomada.core.notice import notice
from plomada.models.subject import Subject, WordVectors
from plomada.probes.probe import Outcome, Probe
from plomada.probes.settings import Settings

__all__ = [
    "Estimate",
    "Outcome",
    "Plugin",
    "Probe",
    "Settings",
    "Subject",
    "WordVectors",
    "notice",
    "probe_function",
]
