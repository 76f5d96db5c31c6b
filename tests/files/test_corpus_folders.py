"""Folders, archives and compressed files as collections of documents."""

import bz2
import gzip
import io
import lzma
import tempfile
from collections import Counter

import docx
import pytest

from plomada.core.errors import PlomadaError
from plomada.files.corpus import Choices, find_parts, read_part
from plomada.store.corpus import building
from tests.support.corpus_reading import ONE, PROSE, TWO, Read, refusal
from tests.support.made_files import tarred, zipped


def test_folders_name_collections(write, tmp_path):
    for name in ("news/1990/a.txt", "news/b", "blogs/c.md", "top.txt", ".git/d.txt", "__MACOSX/e.txt"):
        write(f"root/{name}", ONE)
    write("root/news/photo.png", b"\x89PNG")
    write("root/news/thing.xyz", bytes(range(256)))
    root = tmp_path / "root"
    (root / "blogs" / "loop").symlink_to(root)
    (root / "a-link").symlink_to(root / "news")
    read = Read(root)
    assert [(each.name, each.collection) for each in read.documents] == [
        ("blogs/c.md", "blogs"),
        ("news/1990/a.txt", "news"),
        ("news/b", "news"),
        ("top.txt", "root"),
    ]
    assert read.warnings["skipped"].params["files"] == ["news/photo.png", "news/thing.xyz"]
    several = Read(root / "news", root / "top.txt", root / "news" / "b")
    assert several.collections == {"news/1990/a.txt": "news", "news/b": "news", "top.txt": "top"}
    assert refusal(tmp_path / "nowhere").code == "file-not-found"


def test_uploads_keep_their_folders_and_namesakes_are_told_apart(write):
    first, second = write("a/x.txt", ONE), write("b/x.txt", TWO)
    assert Read(first, second).collections == {"a/x.txt": "a", "b/x.txt": "b"}
    parts, _ = find_parts([first, second], Choices(), {first: "all/news/1.txt", second: "all/blogs/1.txt"})
    assert [part.collection for part in parts] == ["news", "blogs"]


def test_many_files_give_one_warning_of_each_kind(write, tmp_path):
    for number in range(30):
        write(f"all/{number}.csv", f"Encuesta de salud\n\nid;text\n1;{ONE}\n2;\n3;\n".encode("cp1252"))
    warnings = Read(tmp_path / "all").warnings
    counts = Counter({code: each.count for code, each in warnings.items()})
    assert counts == {"encoding": 30, "column-used": 30, "empty-rows": 60, "likewise": 30}
    assert "22 more" in warnings["encoding"].message


@pytest.mark.parametrize(("name", "pack"), [("x.zip", zipped), ("x.tar.gz", tarred)])
def test_archives_are_read_as_folders(write, name, pack):
    buffer = io.BytesIO()
    document = docx.Document()
    document.add_paragraph(TWO)
    document.save(buffer)
    files = {
        "all/año/a.txt.gz": gzip.compress(ONE.encode()),
        "all/b/b.docx": buffer.getvalue(),
        "all/b/in.zip": zipped({"c.txt": "Fin.", "bad.pdf": "%PDF-"}),
        "all/b/x.jpg": b"\xff\xd8\xff",
        "__MACOSX/all/._a.txt": b"\0\5",
    }
    read = Read(write(name, pack(files)))
    assert read.passages == [ONE, TWO, "Fin."]
    assert [document.collection for document in read.documents] == ["año", "b", "b"]
    assert read.warnings["skipped"].params["files"] == [f"{name}/all/b/x.jpg"]
    assert "in.zip/bad.pdf” is damaged" in read.warnings["members-unread"].message


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_whole_and_cut_short(write, suffix, module):
    data = module.compress(f"id;text\n1;{ONE}".encode())
    assert Read(write(f"news.csv.{suffix}", data)).collections == {f"news.csv.{suffix}:2": "news"}
    assert refusal(write(f"news.csv.{suffix}", data[:-9])).code == "packed-damaged"


def test_bombs_and_deep_nesting_are_refused(write, monkeypatch):
    monkeypatch.setattr("plomada.files.streams.GRACE", 1 << 20)
    text = b"a" * (4 << 20)
    nested = b"word"
    for _ in range(8):
        nested = zipped({"in.zip": nested})
    many = zipped({f"{number}.zip": zipped({"a.txt": text[: 900 << 10]}) for number in range(4)})
    assert refusal(write("a.zip", zipped({"a.txt": text}))).code == "corpus-file-bomb"
    [part], _ = find_parts([write("a.csv.gz", gzip.compress(b"text\n" * (2 << 20)))], Choices())
    with pytest.raises(PlomadaError, match="200"):
        next(read_part(part, Choices(), []))
    assert refusal(write("a.tgz", tarred({"a.jpg": text}))).code == "corpus-file-bomb"
    assert refusal(write("b.zip", many)).code == "corpus-file-bomb"
    assert refusal(write("c.zip", nested)).code == "corpus-file-nested"


def test_an_inner_archive_is_unpacked_in_the_store_and_is_no_part_of_the_corpus(write, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    parts, _ = find_parts([write("outer.zip", zipped({"inner.zip": zipped({"a.txt": PROSE})}))], Choices())
    index, warnings = building.index_files(parts, Choices(), tmp_path / "store")
    assert (index.documents, warnings) == (1, [])
    assert [path for path in (tmp_path / "store").rglob("*") if path.is_dir()] == [index.folder]


def test_a_disk_that_fails_while_unpacking_stops_the_import(write, tmp_path, monkeypatch):
    def with_nowhere_to_unpack(part, choices, remarks, scratch):
        return read_part(part, choices, remarks, scratch / "missing")

    monkeypatch.setattr(building, "read_part", with_nowhere_to_unpack)
    path = write("outer.tar", tarred({"a.txt": PROSE.encode(), "inner.zip": zipped({"b.txt": PROSE})}))
    with pytest.raises(PlomadaError) as caught:
        building.index_files(find_parts([path], Choices())[0], Choices(), tmp_path / "store")
    assert caught.value.code == "file-unwritable"


def test_damage_found_while_unpacking_is_the_files_and_not_the_disks(write):
    inner = zipped({f"{number}.txt": PROSE for number in range(2000)})
    packed = gzip.compress(inner)
    assert refusal(write("a.zip.gz", packed[:-8] + bytes(8))).code == "packed-damaged"
