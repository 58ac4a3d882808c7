import pytest

from lisa_tf.corpus import read_corpus

ROLES = [
    "Role=ARG0",
    "SRL=A1",
    "Arg1=2",
    "Note=B-A0",
    "X=2:ARGM-TMP",
    "Gloss=x|PropBank=arg0",
    "A0",
]
OTHER_THINGS = [
    r"SpacesAfter=\u00A0",
    "CorrectForm=A4",
    "Translit=a1|Gloss=am-ore",
    "Entity=(98-place-new-A1_road_%28Great_Britain%29)",
    "PDTB=Explicit:Contingency.Condition.Arg2-as-cond:if:701:715-725:702-714",
    "Discourse=Arg1",
    'XML=<ref target:::"https://example.org/Morne_%C3%A0_l%27eau">',
]


@pytest.mark.parametrize("misc", ROLES + OTHER_THINGS)
def test_only_a_whole_role_in_conllu_gets_a_warning(misc, tmp_path, caplog):
    (tmp_path / "a.conllu").write_text(f"1\tGo\tgo\tVERB\tVB\t_\t0\troot\t0:root\t{misc}\n")
    assert read_corpus([tmp_path / "a.conllu"])[0].frames is None
    assert ("seem to hold roles" in caplog.text) == (misc in ROLES)
