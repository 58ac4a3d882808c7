"""The layouts of other projects, on one sentence and on one without predicates."""

import gzip
import json

import pytest
import support

from lisa_tf.corpus import read_corpus, read_sentences
from lisa_tf.corpus.tags import argument_spans, short_spelling
from lisa_tf.errors import CorpusError

WORDS = ("Old", "dogs", "bark")
UD = ["1 Old _ ADJ _ _ 2 amod", "2 dogs _ NOUN _ _ 3 nsubj", "3 bark _ VERB _ _ 0 root"]
SPANS = ["_ _ _", "_ _ _", "bark.01 A0:2 A0:1-2"]
BRAZILIAN = ["1 Old o ADJ - (S* (FCL* (NP*", "2 dogs d N - * * *)", "3 bark b V - *) *) (VP*)"]
TREES = ["Old JJ (S(NP* *", "dogs NNS *) *", "bark VBP (VP*)) *"]
SPLIT = [
    "1 Old-dogs _ _ _ Old _ JJ 2 NMOD",
    "2 _ _ _ _ dogs _ NNS 3 SBJ",
    "3 bark _ _ _ bark _ VB 0 ROOT",
]


def joined(left, right):
    return "".join(f"{a} {b}\n" for a, b in zip(left, right, strict=True))


# Each has a sentence of one word without predicates, then the real one, its roleset, and its A0.
FILES = {
    "up1": ("1 7 7 NUM _ _ 0 root _ _", joined(UD, ["_ _ _", "_ _ A0", "Y bark.01 _"]), "bark.01", 1),
    "up2": ("1 7 7 NUM _ _ 0 root _ _ _ _ _", joined(UD, [f"_ _ {s}" for s in SPANS]), "bark.01", 0),
    "finnish": (
        "# sentence-text: 7\n1 7 7 NUM _ _ 0 root _ _",
        joined(UD, ["_ _", "3:PBArg_0|3:nsubj _", "_ SpaceAfter=No|PBSENSE=bark.1"]),
        *("bark.1", 1),
    ),
    "conll08": ("1 7 7 CD CD 7 7 CD 0 ROOT _", joined(SPLIT, ["_ _", "_ A0", "bark.01 _"]), "bark.01", 1),
    "conll09": (
        "1 7 7 7 CD CD _ _ 0 0 ROOT ROOT _ _",
        joined(
            [f"{n} {word} 1 1 X X _ _ {h} {h} R R" for n, word, h in zip("123", WORDS, "230", strict=True)],
            ["_ _ _", "_ _ A0", "Y bark.01 _"],
        ),
        *("bark.01", 1),
    ),
    "conll05 test": ("7 CD (S*) * -", joined(TREES, ["- (A0*", "- *)", "bark (V*)"]), None, 0),
    "conll05": ("7 CD (S*) * - -", joined(TREES, ["- - (A0*", "- - *)", "01 bark (V*)"]), "bark.01", 0),
    "br": (
        "1 7 7 NUM - (S*) (X*) (NP*) - -",
        joined(BRAZILIAN, ["- - (A0*", "- - *)", "01 bark (V*)"]),
        *("bark.01", 0),
    ),
    "br test": ("1 7 7 NUM - (S*) (X*) (NP*) -", joined(BRAZILIAN, ["- (A0*", "- *)", "bark (V*)"]), None, 0),
}  # fmt: skip
VERBS = {"words": WORDS, "verbs": [{"verb": "bark", "tags": ["B-ARG0", "I-ARG0", "B-V"]}]}


def roles(sentence):
    [frame] = sentence.frames
    spans = [(short_spelling(role), start, end) for role, start, end in argument_spans(frame.tags)]
    return frame.predicate, frame.roleset, spans


def write(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_each_is_recognised_and_read_however_it_was_saved(tmp_path, name):
    first, second, roleset, start = FILES[name]
    text = f"{first}\n\n{second}"
    messy = "\ufeff\n" + text.replace(" ", "\t").replace("\n", "\t\r\n")
    (tmp_path / "messy.gz").write_bytes(gzip.compress(messy.encode()))
    for path in (write(tmp_path, "clean", text), tmp_path / "messy.gz"):
        plain, labelled = read_sentences(path)
        assert (plain.words, plain.frames, labelled.words) == (("7",), (), WORDS)
        assert roles(labelled) == (2, roleset, [("A0", start, 2)])
        assert labelled.has_head_roles == bool(start)


def test_universal_propbank_2_takes_its_words_from_a_ud_file(tmp_path):
    header = "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n\n"
    own = write(tmp_path, "a.conllup", header + joined("123", SPANS))
    ud = write(tmp_path, "a.conllu", joined(UD, ["_ _"] * 3))
    assert "UD file with --parse_file" in support.refusal("convert", own, tmp_path / "a.bio")
    support.lisa("convert", own, tmp_path / "a.bio", "--parse_file", ud)
    [sentence] = read_sentences(tmp_path / "a.bio")
    assert (sentence.words, roles(sentence)) == (WORDS, (2, "bark.01", [("A0", 0, 2)]))


def test_listed_spans_may_overlap_but_not_leave_the_sentence(tmp_path, caplog):
    rows = ["_ _ _", "go.01 A1:1 A0:3-3|A1:1-3", "_ _ _"]
    [sentence] = read_sentences(write(tmp_path, "a.conllup", joined("123", rows)))
    assert sentence.frames[0].tags == ("B-A1", "B-V", "B-C-A1")
    assert "within another" in caplog.text
    with pytest.raises(CorpusError, match=r"conllup:2: 'A1:1-4' is not a role"):
        list(
            read_sentences(write(tmp_path, "a.conllup", joined("123", rows).replace("1-3", "1-4")))
        )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.conllu", joined(UD, ["_ _", "_ Role=ARG0", "_ _"])),
        ("a.jsonl", json.dumps({"words": WORDS, "srl": [["B-ARG0", "I-ARG0", "B-V"]]})),
    ],
)
def test_roles_that_are_not_read_are_reported(tmp_path, caplog, name, text):
    assert read_corpus([write(tmp_path, name, text)])[0].frames is None
    assert "1 sentence(s) seem to hold roles" in caplog.text


def test_allennlps_results_are_a_corpus_but_not_as_one_list(tmp_path):
    unmarked = {"words": ["a", "is", "is"], "verbs": [{"verb": "is", "tags": ["O"] * 3}] * 2}
    first, second = read_sentences(
        write(tmp_path, "a", f"{json.dumps(VERBS)}\n{json.dumps(unmarked)}")
    )
    assert roles(first) == (2, None, [("A0", 0, 2)])
    assert [frame.predicate for frame in second.frames] == [1, 2]
    listed = write(tmp_path, "a.json", json.dumps([VERBS], indent=2))
    assert "one JSON object on each line" in support.refusal("convert", listed, "-", "--to=bio")


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        ("b.jsonl", json.dumps(VERBS).replace("bark", "barked"), "spellings of roles differ"),
        ("b.props", "- (ARG0*\n- *)\nbark (V*)", "spellings of roles differ"),
        ("b.props", "- (A0*\n- *)\nBarked (V*)", ""),
    ],
)
def test_spellings_and_names_do_not_change_a_score(tmp_path, name, text, note):
    gold = write(tmp_path, "a", FILES["conll05"][1].replace("bark VBP", "barked VBP"))
    for pair in ((gold, write(tmp_path, name, text)), (tmp_path / name, gold)):
        done = support.lisa("score", *pair, "--json")
        assert json.loads(done.stdout)["srl"]["f1"] == 100
        assert note in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("b.props", "- (Agent*\n- *)\nbark (V*)", "the gold ones are A0, and the others Agent"),
        ("b.props", "bark (V*)\n- (A0*)\n- *", "No predicate is at the same word"),
        ("b.jsonl", json.dumps({"words": WORDS}), "do not both have roles"),
    ],
)
def test_a_comparison_in_which_nothing_can_match_says_so(tmp_path, name, text, warning):
    gold = write(tmp_path, "a", FILES["conll05"][1])
    assert warning in support.lisa("score", gold, write(tmp_path, name, text)).stderr


def test_a_model_is_scored_alike_on_either_spelling(tmp_path):
    short = support.DEV_FILE.read_text().replace("-ARGM", "-AM").replace("-ARG", "-A")
    files = f"{support.DEV_FILE},{write(tmp_path, 'a.bio', short)}"
    first, second = support.lisa(
        "evaluate", "bundled-fast", "--test_files", files, "--json"
    ).stdout.splitlines()
    assert first == second


def test_of_a_documents_gold_and_automatic_files_only_the_first_is_read(tmp_path):
    for name in ("a.v4_gold_conll", "a.v4_auto_conll", "b.v4_auto_conll"):
        write(tmp_path, name, f"d 0 0 {name} NN (S*) - - - - * -\n")
    assert [s.words[0] for s in read_corpus([tmp_path])] == ["a.v4_gold_conll", "b.v4_auto_conll"]


def test_lisa_data_up_holds_out_a_fifth_where_there_is_no_training_file(tmp_path):
    (tmp_path / "source/UP_B").mkdir(parents=True)
    for name in (
        "aa-up-dev",
        "UP_B/bb-up-train",
        "UP_B/bb-up-dev",
        "UP_B/bb-up-test",
        "en_x-up-dev",
    ):
        write(tmp_path / "source", f"{name}.conllu", f"{FILES['up1'][1]}\n" * 5)
    support.lisa("data", "up", tmp_path / "up", "--source", tmp_path / "source")
    corpora = {path.stem: read_corpus([path]) for path in (tmp_path / "up").iterdir()}
    assert {name: len(corpus) for name, corpus in corpora.items()} == {
        "train": 9,
        "dev": 5,
        "test-aa": 1,
        "test-bb": 5,
    }
    assert roles(corpora["test-aa"][0]) == (2, "bark.01", [("A0", 1, 2)])


def test_every_predicate_of_universal_propbank_is_read(shared):
    for path in (shared / "up").iterdir():
        rows = (line.split(b"\t") for line in gzip.decompress(path.read_bytes()).splitlines())
        marked = sum(row[8:9] == [b"Y"] for row in rows)
        assert sum(len(sentence.frames) for sentence in read_corpus([path])) == marked > 0
