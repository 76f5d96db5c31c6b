"""An encoder's similar words show early and marked as partial, and what is kept rests on them all."""

import threading

import numpy as np
import pytest
from playwright.sync_api import expect

import plomada
from plomada.core.digest import digest
from plomada.core.i18n import Translator
from plomada.core.progress import Cancelled, watched_by
from plomada.language.word_frequency import common_words
from plomada.models.local import encoder
from plomada.models.vectors.debiased import Debiased
from plomada.store.vectors.store import convert_rows
from plomada.workspace import Workspace
from tests.support.browser import assert_accessible
from tests.support.made_models import made_model

pytestmark = pytest.mark.slow

SIZE, PART = 300, 100
NEAR = "/words/near?subject=tiny&lang=en&words=nurse"


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "VOCABULARY_SIZE", SIZE)
    monkeypatch.setattr(encoder, "_WORDS_A_PART", PART)
    for part in made_model("masked"):
        part.save_pretrained(tmp_path / "tiny")
    plomada.subjects.add(tmp_path / "tiny", name="tiny")
    return plomada.load("tiny")


@pytest.fixture
def encoded(monkeypatch):
    """Every word that is given to the model."""
    words, encoding = [], encoder._encoding
    monkeypatch.setattr(encoder, "_encoding", lambda new: words.extend(new) or encoding(new))
    return words


@pytest.fixture
def rest(site, monkeypatch):
    """Only the first part is encoded until this is set."""
    allowed, part = threading.Event(), encoder.TextEncoder._encoded_part

    def held(self, language, number):
        assert number == 0 or allowed.wait(120)
        return part(self, language, number)

    monkeypatch.setattr(encoder.TextEncoder, "_encoded_part", held)
    yield allowed
    allowed.set()


def neighbours(subject, **options):
    finding = plomada.words.near(subject, ["nurse"], lang="en", top=5, **options)
    assert "vocabulary-partial" not in [each.code for each in finding.warnings]
    return [row["neighbour"] for row in finding.evidence]


def test_an_interrupted_search_goes_on_from_where_it_was(tiny, encoded, tmp_path):
    def interrupt(step):
        if step.code == "building-vocabulary" and step.done > 2 * PART:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(interrupt):
        neighbours("tiny")
    assert tiny._vocabulary_so_far("en").words() == common_words("en", SIZE)[: 2 * PART]
    encoded.clear()
    continued = neighbours("tiny")
    assert encoded == ["nurse", *common_words("en", SIZE)[2 * PART :]]
    assert len(list(Workspace().store.glob("[!.]*"))) == 1
    assert continued == neighbours(tmp_path / "tiny", workspace=tmp_path / "other")


def test_a_command_tells_the_first_neighbours_and_answers_with_all(tiny, cli):
    first = cli("words", "near", "tiny", "nurse", "--lang", "en", "--json")
    assert f"Partial, from only the {PART} commonest words" in first.err
    assert {row["neighbour"] for row in first.json["evidence"]} - set(common_words("en", PART))
    again = cli("words", "near", "tiny", "nurse", "--lang", "en", "--json")
    assert "Partial" not in again.err
    assert again.json["evidence"] == first.json["evidence"]


def test_a_table_that_was_stored_in_one_piece_is_used(tiny, encoded):
    rows = np.array([tiny.vector("nurse"), -tiny.vector("nurse")])
    key = digest("vocabulary", tiny.fingerprint, "en", SIZE)
    convert_rows(Workspace().store, key, [(["alike", "opposite"], rows)])
    assert neighbours(tiny) == ["alike", "opposite"]
    assert encoded == ["nurse"]


def test_a_debiased_copy_searches_the_first_words_with_its_own_vectors(tiny):
    copy = Debiased("copy", tiny, np.eye(16)[0], {})
    early = copy._without_waiting("en")
    assert [each.code for each in early.warnings] == ["vocabulary-partial"]
    table = early._searched("en")
    assert len(table) == PART
    np.testing.assert_allclose(table.vector("the"), copy.vector("the"), atol=1e-4)
    assert len(copy._searched("en")) == SIZE


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_page_shows_a_partial_list_that_cannot_be_kept_and_completes_it(
    tiny, site, rest, open_page, language
):
    t, page = Translator(language), open_page(locale=language)
    page.goto(site + NEAR)
    result, offers = page.locator("#result"), page.locator(".offers").first
    expect(result).to_contain_text(t("vocabulary-partial", count=PART))
    expect(result.locator(".keeping")).to_have_count(0)
    expect(offers).to_contain_text(t("chip-partial"))
    assert_accessible(page)
    result.locator("a[data-word]").last.evaluate("link => link.click()")
    in_dialog = page.locator("#word-dialog .neighbours")
    expect(in_dialog).to_contain_text(t("word-neighbours-so-far"))
    assert set(in_dialog.locator("li").all_inner_texts()) < set(common_words("en", PART))

    rest.set()
    expect(result.locator(".keeping")).to_have_count(1)
    expect(result).not_to_contain_text(t("vocabulary-partial", count=PART))
    expect(offers).to_contain_text(t("chip-suggested"))
    expect(in_dialog).not_to_contain_text(t("word-neighbours-so-far"))
    assert set(in_dialog.locator("li").all_inner_texts()) - set(common_words("en", PART))


def test_keeping_while_the_list_is_partial_keeps_the_whole(tiny, client, rest):
    assert "This list is partial" in client.get(NEAR).text
    threading.Timer(0.3, rest.set).start()
    client.post(NEAR.replace("?", "/keep?"))
    [kept] = Workspace().notebook.entries()
    assert "vocabulary-partial" not in [each.code for each in kept.finding.warnings]
    assert [row["neighbour"] for row in kept.finding.evidence] == neighbours(tiny)
