import shutil

import numpy as np
import pytest

from gpsearch.errors import InputError
from gpsearch.features.wordnet.compiler import compile_wordnet
from gpsearch.features.wordnet.database import NOUN, PACKAGED_WORDNET, Pointer, read_wordnet
from tests.features.helpers import features_of

LINE = 100
HEADER = "  1 WordNet 2.1 Copyright 2005"
NOUNS = [
    "05 n 01 beast 0 001 ~ 00000200 n 0000 | a made-up animal",
    "05 n 02 Wug 0 blick 0 002 @ 00000100 n 0000 ! 00000300 n 0101 | one kind",
    "05 n 01 dax 0 001 ! 00000200 n 0101 | its opposite",
]


@pytest.fixture
def source(tmp_path):
    """A WordNet of three synsets, in the layout of Princeton's archives."""
    folder = tmp_path / "WordNet-2.1" / "dict"
    folder.mkdir(parents=True)
    for pos in ("noun", "verb", "adj", "adv"):
        (folder / f"data.{pos}").write_text(HEADER + "\n")
        (folder / f"index.{pos}").touch()
        (folder / f"{pos}.exc").touch()
    lines = [HEADER, *(f"{LINE * place:08} {line}" for place, line in enumerate(NOUNS, 1))]
    (folder / "data.noun").write_text("".join(line.ljust(LINE - 1) + "\n" for line in lines))
    index = {"beast": 100, "blick": 200, "dax": 300, "wug": 200}
    (folder / "index.noun").write_text("".join(f"{word} n 1 0 1 0 {at:08}\n" for word, at in index.items()))
    (folder / "noun.exc").write_text("wuggen wug\n")
    (folder / "cntlist.rev").write_text("wug%1:05:00:: 1 7\n")
    return folder.parent


@pytest.mark.parametrize("zipped", [False, True])
def test_a_users_wordnet_compiles_and_decides_the_features(source, tmp_path, zipped):
    if zipped:
        source = shutil.make_archive(tmp_path / "archive", "zip", tmp_path, source.name)
    compile_wordnet(source, tmp_path / "wn")
    wordnet = read_wordnet(tmp_path / "wn")
    assert (wordnet.version, wordnet.lemmas) == ("2.1", ["beast", "blick", "dax", "wug"])
    assert wordnet.synsets("wuggen", NOUN) == [1]
    assert wordnet.sense_counts.tolist() == [0, 0, 0, 7]
    assert np.stack(wordnet.sense_pointers(Pointer.ANTONYM)).tolist() == [[2, 3], [3, 2]]
    assert features_of("the wuggen", "a beast", wordnet=tmp_path / "wn")["rel_h"] == 0.85


def test_a_missing_or_damaged_source_is_refused(source, tmp_path):
    with pytest.raises(InputError, match="neither a folder nor a zip"):
        compile_wordnet(tmp_path / "absent", tmp_path / "wn")
    (source / "dict" / "index.noun").write_text("beast n one\n")
    with pytest.raises(InputError, match="cannot read"):
        compile_wordnet(source, tmp_path / "wn")
    (source / "dict" / "data.verb").unlink()
    with pytest.raises(InputError, match=r"no data\.verb"):
        compile_wordnet(source, tmp_path / "wn")
    assert not (tmp_path / "wn").exists()


def test_the_packaged_arrays_are_nltks_wordnet_compiled(nltk_data, tmp_path):
    compile_wordnet(None, tmp_path / "wn")
    with np.load(tmp_path / "wn") as fresh, np.load(PACKAGED_WORDNET) as packaged:
        assert fresh.files == packaged.files
        assert all(np.array_equal(fresh[name], packaged[name]) for name in fresh.files)
