import json

import pytest
import support
from hypothesis import given
from hypothesis import strategies as st

from lisa_tf.corpus import read_corpus
from lisa_tf.corpus.coreference import ENTITY_TYPES, read_coreference
from lisa_tf.corpus.coreference.jsonl import write_jsonl
from lisa_tf.corpus.coreference.spacing import join_words
from lisa_tf.errors import CorpusError

WORDS = [f"w{number}" for number in range(8)]
SPANS = st.lists(
    st.tuples(st.integers(0, 7), st.integers(0, 7)).map(lambda ends: tuple(sorted(ends))),
    min_size=1,
    max_size=6,
)


def marked(text):
    return sorted((text.text[m.start : m.end], m.entity, m.type) for m in text.mentions)


def conllu_row(number, form, misc="_"):
    return "\t".join([str(number), form, *"_______", misc]) + "\n"


@given(SPANS)
def test_any_spans_written_as_brackets_are_read_back(tmp_path_factory, spans):
    folder = tmp_path_factory.mktemp("brackets")
    conllu, conll12 = "# global.Entity = eid-head-etype\n", "#begin document (a); part 0\n"
    for position, word in enumerate(WORDS):
        cells = [
            ("(" * (first == position), chain, ")" * (last == position))
            for chain, (first, last) in enumerate(spans)
            if position in (first, last)
        ]
        typed = (f"{a}{c}{f'-1-{ENTITY_TYPES[c]}' * bool(a)}{b}" for a, c, b in cells)
        # Closing brackets come first, as two ids cannot be told apart in "(1-person2)".
        entity = "".join(sorted(typed, key=lambda cell: cell[0] == "("))
        conllu += conllu_row(position + 1, word, f"Entity={entity}" if cells else "_")
        conll12 += f"a 0 {position} {word} {'|'.join(f'{a}{c}{b}' for a, c, b in cells) or '-'}\n"
    (folder / "a.conllu").write_text(conllu)
    (folder / "a.conll").write_text(conll12 + "#end document\n")

    phrases = [" ".join(WORDS[first : last + 1]) for first, last in spans]
    [typed], [untyped] = read_coreference(folder / "a.conllu"), read_coreference(folder / "a.conll")
    assert marked(typed) == sorted((p, str(n), ENTITY_TYPES[n]) for n, p in enumerate(phrases))
    assert marked(untyped) == sorted((p, str(n), None) for n, p in enumerate(phrases))
    write_jsonl(folder / "a.jsonl", [typed, untyped])
    assert read_coreference(folder / "a.jsonl") == [typed, untyped]


def test_conllu_gives_back_the_raw_text_with_its_paragraphs(tmp_path):
    rows = [
        "# newdoc id = first\n# meta::summary = Not its text.\n",
        conllu_row("1-2", "Ann's"),
        conllu_row(1, "Ann", "Entity=(2-animal(1-person)"),
        conllu_row(2, "'s"),
        conllu_row(3, "cat", "Entity=2)|SpaceAfter=No"),
        conllu_row("3.1", "is"),
        conllu_row(4, "."),
        "\n# newpar\n",
        conllu_row(1, "It", "Entity=(2-animal)"),
        "\n# newdoc id = second\n",
        conllu_row(1, "Bo", "Entity=(1-wizard)"),
    ]
    (tmp_path / "a.conllu").write_text("".join(rows).replace("\n", "\r\n"), encoding="utf-8-sig")
    first, second = read_coreference(tmp_path / "a.conllu")
    assert (first.id, first.text) == ("first", "Ann's cat.\n\nIt")
    assert marked(first) == [
        ("Ann", "1", "person"),
        ("Ann's cat", "2", "animal"),
        ("It", "2", "animal"),
    ]
    assert marked(second) == [("Bo", "1", None)]


def test_words_are_spaced_as_they_are_printed():
    sentences = ['" I do n\'t know , " he said .', "The boys ' dog -LRB- a pug -RRB- left ."]
    text, _ = join_words([sentence.split() for sentence in sentences])
    assert text == "\"I don't know,\" he said. The boys' dog (a pug) left."


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("a.conll", "a 0 0 Ann (1\na 0 1 ran -\n", 1, "never closed"),
        ("a.conll", "a 0 0 Ann -\na 0 1 ran 1)\n", 2, "never opened"),
        ("a.conll", "Ann ran.\n", 1, "not a row of CoNLL-2012"),
        ("a.conllu", "1 Ann _\n", 1, "not a row of CoNLL-U"),
        ("a.conllu", conllu_row(1, "Ann"), None, "no mentions"),
        ("a.jsonl", '\n{"text": "Ann"}\n', 2, "mentions"),
        (
            "a.jsonl",
            '{"text": "A", "mentions": [{"start": 0, "end": 2, "entity": "a"}]}',
            1,
            "span",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, name, content, line, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(CorpusError, match=cause) as caught:
        read_coreference(tmp_path / name)
    assert caught.value.line == line


def test_the_open_corpora_are_built_from_their_archives(shared, tmp_path):
    archives = [
        *(("gum", "gum-open"), ("gum", "gum-open-ud-licence"), ("litbank", "litbank")),
        *(("tne", "tne"), ("gap", "gap"), ("winobias", "winobias-dev")),
    ]
    flags = [f"--{flag}={shared}/documents/{name}.tar.xz" for flag, name in archives]
    report = support.lisa("data", "coreference", tmp_path / "built", *flags).stdout
    counts = {"gum-dev": 20, "litbank-train": 80, "tne-train": 3988, "winobias-anti": 792}
    assert all(f"{name}.jsonl: {count:,} documents" in report for name, count in counts.items())
    with (tmp_path / "built/gum-train.jsonl").open() as lines:
        assert not any("conversation" in json.loads(line)["id"] for line in lines)
    trees = read_corpus([tmp_path / "built/gum-train.conllu"])
    assert (len(trees), {sentence.frames for sentence in trees}) == (5931, {None})
    books = read_coreference(tmp_path / "built/litbank-dev.jsonl")
    assert sum(len(book.quotations) for book in books) == 213
    for passage in read_coreference(tmp_path / "built/gap-dev.jsonl"):
        pronoun = passage.mentions[0]
        assert passage.text[pronoun.start : pronoun.end].lower() in (
            "he",
            "him",
            "his",
            "she",
            "her",
            "hers",
        )
