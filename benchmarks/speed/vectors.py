"""Word vectors beside gensim. Clocks start once each library is imported, but Polars' import is counted."""

import statistics
from pathlib import Path

import numpy as np

from benchmarks.speed.measuring import Row, apart, check, faster, grown, size, timed

WORDS, DIMENSIONS = 100_000, 300
_BLOCK = 20_000


def rows(folder, asked):
    count = round(WORDS * asked.scale)
    words = apart(write_vectors, folder / "made.vec", count).value[1000:1020]
    theirs = apart(with_gensim, folder, words, peer="gensim").value
    firsts = [apart(first_load, folder / "made.vec", folder / str(turn), words[0]) for turn in range(5)]
    later = [apart(later_use, folder / "made.vec", folder / "0", words).value for _ in range(3)]
    check(all(each.value[1] == theirs["text"][1] for each in firsts), "a word's vector")
    for task, answer in (("again", theirs["binary"]), ("again", theirs["mapped"]), ("near", theirs["near"])):
        check(later[0][task][1] == answer[1], "the nearest words")
    first = statistics.median(each.value[0] for each in firsts)
    again, near = (statistics.median(each[task][0] for each in later) for task in ("again", "near"))
    yield faster(
        f"First load of {count:,} × {DIMENSIONS} text vectors", first, "gensim", theirs["text"][0], 25
    )
    yield faster(
        "Opening them again, to a word's neighbours", again, "its binary load", theirs["binary"][0], 25
    )
    yield faster("The same", again, "its memory-mapped format", theirs["mapped"][0])
    yield faster("Ten nearest words, for 20 words", near, "gensim", theirs["near"][0], 4)
    yield _conversion_memory(count, max(each.peak for each in firsts))


def growth(folder, asked):
    runs = []
    for count in (round(WORDS * asked.scale), 10 * round(WORDS * asked.scale)):
        word = apart(write_vectors, folder / "made.vec", count).value[0]
        runs.append(apart(first_load, folder / "made.vec", folder / str(count), word))
    seconds, peaks = [each.value[0] for each in runs], [each.peak for each in runs]
    yield from grown(f"First load of {count:,} vectors", 10, seconds, peaks)
    yield _conversion_memory(count, peaks[1])


def _conversion_memory(count, peak):
    matrix = 4 * count * DIMENSIONS
    work = f"Memory to convert {count:,} vectors, Python and libraries included"
    return Row(work, size(peak), f"the matrix, {size(matrix)}", peak / matrix, most=1.5)


def write_vectors(path, count):
    """English words as far as they go, with random numbers. Returns the commonest."""
    import polars as pl
    from wordfreq import top_n_list

    words = [word for word in top_n_list("en", 2 * count) if word.isalpha() and word.isascii()][:count]
    words += [f"w{number}" for number in range(count - len(words))]
    random = np.random.default_rng(0)
    with Path(path).open("wb") as file:
        file.write(f"{count} {DIMENSIONS}\n".encode())
        for start in range(0, count, _BLOCK):
            some = pl.Series("word", words[start : start + _BLOCK])
            frame = pl.DataFrame(0.3 * random.standard_normal((len(some), DIMENSIONS), np.float32))
            frame.insert_column(0, some).write_csv(
                file, include_header=False, separator=" ", float_precision=5
            )
    return words[:5000]


def with_gensim(folder, words):
    from gensim.models import KeyedVectors

    def near(vectors, word):
        return [other for other, _ in vectors.most_similar(word, topn=10)]

    load = KeyedVectors.load_word2vec_format
    seconds, vectors = timed(lambda: load(f"{folder}/made.vec"))
    vectors.save_word2vec_format(f"{folder}/made.bin", binary=True)
    # With the lengths that it needs for neighbours, so that it opens at its fastest.
    vectors.fill_norms()
    vectors.save(f"{folder}/made.kv", separately=["vectors"])
    return {
        "text": (seconds, vectors[words[0]].tolist()),
        "binary": timed(lambda: near(load(f"{folder}/made.bin", binary=True), words[0]), 3),
        "mapped": timed(lambda: near(KeyedVectors.load(f"{folder}/made.kv", mmap="r"), words[0]), 5),
        "near": timed(lambda: [near(vectors, word) for word in words], 15),
    }


def first_load(path, store, word):
    from plomada.store.vectors.store import open_vectors

    return timed(lambda: open_vectors(Path(path), Path(store)).vector(word).tolist())


def later_use(path, store, words):
    from plomada.store.vectors.store import open_vectors

    def near(table, words):
        own = [table.row(word) for word in words]
        rows, _ = table.nearest(table.matrix[own] / table.norms[own, None], 11)
        return [[table.row_word(row) for row in some[1:]] for some in rows]

    again = timed(lambda: near(open_vectors(Path(path), Path(store)), words[:1])[0])
    table = open_vectors(Path(path), Path(store))
    return {"again": again, "near": timed(lambda: near(table, words), 15)}
