"""English inflections, from LemmInflect, whose tables come from the SPECIALIST Lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterable

from lisa_tf.corpus.propbank.lexicon import ADJECTIVE, NOUN, VERB

_OUR_POS = {"VERB": VERB, "AUX": VERB, "NOUN": NOUN, "ADJ": ADJECTIVE}
# The frame files have American spellings. These add British ones: "organised", "favours".
_BRITISH = {
    r"(?<=\w\w[iy])z(?=(e|es|ed|ing|ations?)$)": "s",
    r"(?<=\w\w[bdlmnv]o)(?=r(s|ed|ing)?$)": "u",
}


def inflections_of(wanted: Iterable[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, ...]]:
    """Returns the other forms of every lemma in the table, and of the `wanted` that it lacks.

    The whole table is kept, so that a word without a roleset still has a lemma.
    """
    # It imports spaCy if that is installed, which takes seconds.
    import lemminflect
    from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec
    from lemminflect.config import lemma_lu_fn

    forms = defaultdict(set)
    for word, readings in LemmaLUCodec.load(lemma_lu_fn).items():
        for pos, lemmas in readings.items():
            for lemma in lemmas if pos in _OUR_POS and word.islower() else ():
                forms[lemma, _OUR_POS[pos]].add(word)
    wanted = set(wanted)
    for lemma, pos in wanted - forms.keys():
        if pos in (VERB, NOUN):  # An adjective that the table lacks is too long to take -er.
            # "re-take" inflects as "take" does.
            prefix, hyphen, stem = lemma.rpartition("-")
            upos = "VERB" if pos == VERB else "NOUN"
            table = lemminflect.getAllInflections(stem, upos)
            table = table or (lemminflect.getAllInflectionsOOV(stem, upos) if stem else {})
            forms[lemma, pos] = {prefix + hyphen + f for group in table.values() for f in group}
    for key in wanted:
        for pattern, respelling in _BRITISH.items():
            forms[key] |= {re.sub(pattern, respelling, form) for form in (key[0], *forms[key])}
    others = {
        key: tuple(sorted(word for word in words if word != key[0] and " " not in word))
        for key, words in sorted(forms.items())
    }
    return {key: words for key, words in others.items() if words and " " not in key[0]}
