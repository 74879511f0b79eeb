"""Any WordNet in Princeton's database format -> the arrays of `gpsearch.features.wordnet.database`."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gpsearch.arguments import checked
from gpsearch.errors import InputError
from gpsearch.features.wordnet.database import POINTER_CODES, Pointer, WordNet

_POS_LETTERS = "nvar"
_POS_OF_LETTER = {letter: pos for pos, letter in enumerate(_POS_LETTERS)} | {"s": _POS_LETTERS.index("a")}
_COUNTS_FILE = "cntlist.rev"
_REQUIRED_FILES = [
    name for pos in ("noun", "verb", "adj", "adv") for name in (f"data.{pos}", f"index.{pos}", f"{pos}.exc")
]
_LEXICOGRAPHER_FILES = 100  # Their numbers have two digits.


@checked
def compile_wordnet(source: str | Path | None, output: str | Path) -> WordNet:
    """Compile the WordNet in a folder or zip file, or NLTK's own for None, into the file `output`."""
    from nltk.corpus.reader.wordnet import WordNetError

    source = _nltk_wordnet() if source is None else Path(source)
    files = _database_files(source)
    try:
        with _nltk_reader(files) as reader:
            wordnet = _arrays(reader)
    except (WordNetError, ValueError, LookupError, StopIteration, AssertionError, AttributeError) as error:
        raise InputError(f"{source}: NLTK cannot read this WordNet ({error!r}). Get a fresh copy.") from error
    wordnet.save(Path(output))
    return wordnet


def _nltk_wordnet() -> Path:
    import nltk

    for folder in nltk.data.path:
        for name in ("wordnet", "wordnet.zip"):
            if (path := Path(folder, "corpora", name)).exists():
                return path
    raise InputError(
        "NLTK has no WordNet. Name a WordNet folder, or run `python -m nltk.downloader wordnet`."
    )


def _database_files(source: Path) -> dict[str, bytes]:
    if not source.is_dir() and not zipfile.is_zipfile(source):
        raise InputError(f"{source} is neither a folder nor a zip file. Name WordNet's `dict` folder.")
    root: Any = source if source.is_dir() else zipfile.Path(source)
    folder = next((folder for folder in _folders(root, depth=2) if (folder / "data.noun").is_file()), root)
    if missing := [name for name in _REQUIRED_FILES if not (folder / name).is_file()]:
        raise InputError(f"{source} has no {missing[0]}. Name WordNet's `dict` folder.")
    names = [name for name in [*_REQUIRED_FILES, _COUNTS_FILE] if (folder / name).is_file()]
    return {name: (folder / name).read_bytes() for name in names}


def _folders(root: Any, depth: int) -> Iterator[Any]:
    yield root
    if depth:
        for child in sorted(root.iterdir(), key=str):
            if child.is_dir():
                yield from _folders(child, depth - 1)


@contextmanager
def _nltk_reader(files: dict[str, bytes]) -> Iterator[Any]:
    """NLTK reads only private, plain files on its data path, so it gets a copy."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """The map to WordNet 3.0 serves other languages only, and would need a download."""

    # Some releases lack these two files. The lexicographer files go unused, so any names do.
    lexnames = "".join(f"{number} {number} 0\n" for number in range(_LEXICOGRAPHER_FILES))
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, content in ({_COUNTS_FILE: b"", "lexnames": lexnames.encode()} | files).items():
            Path(folder, name).touch(mode=0o600)
            Path(folder, name).write_bytes(content)
        nltk.data.path.append(folder)
        try:
            yield Reader(folder, None)
        finally:
            nltk.data.path.remove(folder)


def _arrays(reader: Any) -> WordNet:
    # NLTK has no public view of its index, its exception lists or the whole of a synset's pointers.
    # The tests compile a small WordNet, and so fail if NLTK changes these.
    synsets = [synset for letter in _POS_LETTERS for synset in reader.all_synsets(letter)]
    ids = {(_POS_OF_LETTER[synset.pos()], synset.offset()): number for number, synset in enumerate(synsets)}
    index = reader._lemma_pos_offset_map
    lemmas = sorted(lemma for lemma in index if index[lemma])
    entries = [
        [(lemma, ids[pos, offset]) for offset in index[lemma].get(letter, ())]
        for lemma in lemmas
        for pos, letter in enumerate(_POS_LETTERS)
    ]
    senses = {sense: number for number, sense in enumerate(sense for entry in entries for sense in entry)}
    numbers = {
        "entry_sizes": [len(entry) for entry in entries],
        "sense_synsets": [synset for _, synset in senses],
        "sense_counts": _sense_counts(reader, synsets, senses),
        "synset_pos": [pos for pos, _ in ids],
        **_pointer_columns("synset", _synset_pointers(synsets, ids)),
        **_pointer_columns("sense", _sense_pointers(synsets, ids, senses)),
    }
    exceptions = [
        " ".join([str(pos), form, *bases])
        for pos, letter in enumerate(_POS_LETTERS)
        for form, bases in reader._exception_map[letter].items()
    ]
    texts = {
        "version": reader.get_version() or "unknown",
        "lemmas": "\n".join(lemmas),
        "exceptions": "\n".join(exceptions),
    }
    return WordNet(texts, {name: np.array(column, np.int32) for name, column in numbers.items()})


def _sense_counts(reader: Any, synsets: list[Any], senses: dict[tuple[str, int], int]) -> list[int]:
    with reader.open(_COUNTS_FILE) as stream:
        by_key = {key: int(count) for key, _, count in map(str.split, stream.read().splitlines())}
    return [
        max(by_key.get(lemma.key(), 0) for lemma in synsets[synset].lemmas() if lemma.name().lower() == name)
        for name, synset in senses
    ]


def _synset_pointers(synsets: list[Any], ids: dict[tuple[int, int], int]) -> Iterator[tuple[str, int, int]]:
    for source, synset in enumerate(synsets):
        for symbol, targets in synset._pointers.items():
            for letter, offset in targets:
                yield symbol, source, ids[_POS_OF_LETTER[letter], offset]


def _sense_pointers(
    synsets: list[Any], ids: dict[tuple[int, int], int], senses: dict[tuple[str, int], int]
) -> Iterator[tuple[str, int, int]]:
    for source, synset in enumerate(synsets):
        for (name, symbol), targets in synset._lemma_pointers.items():
            for letter, offset, member in targets:
                target = ids[_POS_OF_LETTER[letter], offset]
                target_name = synsets[target].lemma_names()[member]
                yield symbol, senses[name.lower(), source], senses[target_name.lower(), target]


def _pointer_columns(level: str, pointers: Iterator[tuple[str, int, int]]) -> dict[str, list[int]]:
    rows = sorted({(POINTER_CODES[Pointer(symbol)], source, target) for symbol, source, target in pointers})
    columns = ("kinds", "sources", "targets")
    return {f"{level}_pointer_{name}": [row[place] for row in rows] for place, name in enumerate(columns)}
