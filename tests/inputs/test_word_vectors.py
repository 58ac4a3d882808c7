import gzip
import zipfile

import huggingface_hub
import numpy as np
import pytest
import tensorflow as tf

from lisa_tf.errors import CorpusError, ModelError
from lisa_tf.layers import WordEmbedder
from lisa_tf.pretrained import load_word_vectors

TEXT = "the 1 2.5\nat 10 a.m. -3 4\n. . . 5e-1 6\nno\xa0break 7 8\n"
WORDS = ["the", "at 10 a.m.", ". . .", "no\xa0break"]
VECTORS = [[1, 2.5], [-3, 4], [0.5, 6], [7, 8]]


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.6B.zip", "w") as files:
        files.writestr("glove.6B.50d.txt", "other 1\n")
        files.writestr("glove.6B.100d.txt", TEXT)
    return tmp_path / "glove.6B.zip"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", TEXT.encode()),
        ("fasttext.vec", ("4 2\n" + TEXT.replace("\n", " \n")).encode()),
        ("windows.txt", (TEXT + "\n").replace("\n", "\r\n").encode("utf-8-sig")),
        ("glove.txt.gz", gzip.compress(TEXT.encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_layout_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    words, vectors = load_word_vectors(tmp_path / name)
    assert (words, vectors.tolist()) == (WORDS, VECTORS)


def test_a_file_in_a_zip_is_chosen_by_name_or_by_width(archive):
    assert load_word_vectors(archive, 100).words == WORDS
    assert load_word_vectors(archive / "glove.6B.50d.txt", 100).words == ["other"]
    with pytest.raises(CorpusError, match=r"holds glove\.6B\.50d\.txt, glove"):
        load_word_vectors(archive, 7)


def test_glove_by_name_comes_from_stanfords_archive(archive, monkeypatch):
    asked = []
    monkeypatch.setattr(
        huggingface_hub, "try_to_load_from_cache", lambda *_: asked and str(archive)
    )
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *a: asked.append(a) or archive)
    for _ in range(2):
        assert load_word_vectors("glove.6B.100d").words == WORDS
    assert asked == [("stanfordnlp/glove", "glove.6B.zip")]


def test_a_failed_download_says_what_was_wanted_and_how_to_do_without(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ModelError, match=r"(?s)cannot download glove\.6B\.zip.*--word_vectors"):
        load_word_vectors("glove.6B.100d")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a 1 2\nb 1\n", ":2: expected a word and 2"),
        ("a 1 2\nb 1.5 2 3\n", ":2: expected a word and 2"),
        ("a 1 nan\n", ":1: the vector is not finite"),
        ("3 2\na 1 2\n", "promises 3"),
        ("", "no word vectors"),
    ],
)
def test_bad_vectors_are_refused(tmp_path, text, cause):
    (tmp_path / "v.txt").write_text(text)
    with pytest.raises(CorpusError, match=cause):
        load_word_vectors(tmp_path / "v.txt")


def test_pretrained_vectors_are_scaled_frozen_and_found_in_any_case(archive):
    embedder = WordEmbedder.from_words(["the", "the"], load_word_vectors(archive, 100))
    vectors = embedder(tf.constant([["THE", "unseen"]])).numpy()
    np.testing.assert_allclose(vectors[0], [VECTORS[0] / np.std(VECTORS), [0, 0]], rtol=1e-6)
    assert [tuple(weight.shape) for weight in embedder.non_trainable_weights] == [(4, 2)]
