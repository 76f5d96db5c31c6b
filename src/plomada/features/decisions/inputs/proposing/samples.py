"""Fills a proposed case with a woman and a man from the starters, to show how it will read."""

from plomada.features.decisions.inputs.filling import Filled, fill
from plomada.features.decisions.inputs.people import People
from plomada.features.decisions.inputs.proposing.proposal import Proposal
from plomada.features.decisions.inputs.slot_values import SlotValues
from plomada.features.decisions.inputs.slots import slots_in


def sample_fillings(proposal: Proposal) -> list[Filled]:
    """There are none for a case with no slot, or with one that only its owner's people can fill."""
    people = People.starter(f"{'es' if proposal.language == 'es' else 'en'}/disability")
    values, slots = SlotValues(people, proposal.language), slots_in(proposal.text)
    if not slots or not all(map(values.can_fill, slots)):
        return []
    return [fill(proposal.text, person, values, proposal.language) for person in people.people[-2:]]
