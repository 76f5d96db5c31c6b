"""Every public function says what it does, and documents each of its arguments."""

import inspect

import pytest

import plomada


def public_functions():
    for name in plomada.__all__:
        value = getattr(plomada, name)
        members = {f"{name}.{each}": getattr(value, each) for each in getattr(value, "__all__", ())}
        yield from (each for each in (members or {name: value}).items() if inspect.isfunction(each[1]))


FUNCTIONS = dict(public_functions())


def test_the_functions_are_found():
    assert {"scan", "names", "words.lean", "lists.add", "occupations.find"} <= FUNCTIONS.keys()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_argument_is_documented(name):
    summary, _, arguments = inspect.getdoc(FUNCTIONS[name]).partition("\nArgs:")
    assert summary.strip()
    parameters = inspect.signature(FUNCTIONS[name]).parameters
    assert [each for each in parameters if f"\n    {each}: " not in arguments] == []
