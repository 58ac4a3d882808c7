import json
from html.parser import HTMLParser

import pytest
import spacy
import support
from spacy.tokens import Doc

import lisa_tf
from lisa_tf.integrations.allennlp import Predictor, load_archive, load_predictor, to_allennlp
from lisa_tf.views.html import format_page

TEXT, WORDS = "Mia fed the cat.", ["Mia", "fed", "the", "cat", "."]


@pytest.fixture(scope="module")
def labeler(trained):
    return lisa_tf.load(trained / "export")


def test_allennlps_shape_brackets_each_span():
    tags = ["B-ARG0", "B-V", "B-ARG2", "I-ARG2", "O"]
    description = "[ARG0: Mia] [V: fed] [ARG2: the cat] ."
    assert to_allennlp({"words": WORDS, "frames": [{"predicate": 1, "tags": tags}]}) == {
        "verbs": [{"verb": "fed", "description": description, "tags": tags}],
        "words": WORDS,
    }


def test_allennlps_methods_and_the_command_agree(labeler, trained):
    predictor = Predictor(labeler)
    expected = predictor.predict(sentence=TEXT)
    assert [verb["verb"] for verb in expected["verbs"]] == ["fed"]
    assert (
        predictor.predict_tokenized(WORDS) == predictor.predict_json({"sentence": TEXT}) == expected
    )
    batch = predictor.predict_batch_json([{"sentence": ""}, {"sentence": TEXT}])
    assert batch == [{"verbs": [], "words": []}, expected]
    args = ["predict", TEXT, "--model", trained / "export", "--format", "allennlp"]
    assert json.loads(support.lisa(*args).stdout) == expected


@pytest.mark.parametrize(
    "make",
    [
        lambda: Predictor.from_path("https://a.example/bert-base-srl-2020.11.19.tar.gz"),
        lambda: Predictor.from_path(
            "models/srl-model-2018.05.25.tar.gz", "semantic-role-labeling", 0
        ),
        lambda: Predictor.from_path(
            archive_path="structured-prediction-srl-bert.2020.12.15.tar.gz",
            predictor_name="semantic_role_labeling",
            cuda_device=-1,
        ),
        lambda: Predictor.from_archive(load_archive("srl.tar.gz", cuda_device=0), "srl"),
        lambda: load_predictor("structured-prediction-srl-bert"),
    ],
)
def test_allennlps_archives_mean_the_bundled_model(make, caplog):
    predictor = make()
    assert "bundled model in place of" in caplog.text
    predictor._model = predictor._model.cuda()
    tokens = spacy.blank("en")(TEXT)
    expected = predictor.predict_instances(predictor.tokens_to_instances(tokens))
    assert expected == predictor.predict(WORDS) == predictor.predict_tokenized(list(tokens))
    assert expected["verbs"][0]["description"].startswith("[ARG0: Mia] [V: fed]")


def test_allennlps_other_models_are_refused():
    with pytest.raises(lisa_tf.LisaError, match="semantic roles"):
        Predictor.from_path("https://a.example/coref-spanbert-large.tar.gz")
    with pytest.raises(lisa_tf.LisaError, match="no predictor"):
        Predictor.from_path("bundled-fast", predictor_name="open_information_extraction")


def test_the_spacy_component_keeps_tokens_and_sentences(labeler, trained):
    nlp = spacy.blank("en")
    nlp.add_pipe("lisa_tf", config={"model": str(trained / "export")})
    words = [*WORDS, "\n", "Mia", "fed", "the", " ", "cat", "."]
    doc = Doc(nlp.vocab, words, sent_starts=[n in (0, 6) for n in range(len(words))])
    doc, empty = nlp.pipe([doc, ""])
    assert ([token.text for token in doc], empty._.frames) == (words, [])
    assert [frame["predicate"] for frame in doc._.frames] == [1, 7]
    [frame] = labeler.label([WORDS])[0]["frames"]
    found = [
        (a["role"], doc[a["start"] : a["end"]].text.split()) for a in doc._.frames[1]["arguments"]
    ]
    assert found == [(a["role"], a["text"].split()) for a in frame["arguments"]]


def test_users_text_stays_text_in_the_page():
    odd = "<script>\"'&"
    frame = {"predicate": 0, "roleset": odd, "tags": [f"B-{odd}", "O"], "arguments": []}
    columns = dict.fromkeys(["words", "pos", "relations"], (odd, odd))
    result = {**columns, "text": odd, "heads": [0, 1], "frames": [frame], "error": odd}
    parser, tags, texts = HTMLParser(), [], []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed("".join(format_page([result])))
    assert tags.count("script") == "".join(format_page([])).count("<script>")
    assert "".join(texts).count(odd) == 11
