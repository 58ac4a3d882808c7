"""Lemmas without a lexicon: a word with one ending swapped for another, as in training data."""

import os
from collections import defaultdict
from collections.abc import Sequence

from lisa_tf.corpus.propbank.lexicon import Seen

SEEN_BONUS, KNOWN_BONUS = 8.0, 4.0
"""What a rule's logit gains if training had it for this word, and if its lemma is a known one."""
CANDIDATES = 16
"""How many of a word's best rules are tried."""


class LemmaRules:
    """Rules and rolesets keep the order of the labels, so that those can be extended.

    Attributes:
        rules: An ending to cut and one to add, such as ("ied", "y"). The first changes nothing.
        rule_of_pair: From "tried try" to the number of its rule.
        rules_of_word: The numbers of the rules that each word has had.
        rolesets: Their names.
        rolesets_of_lemma: The numbers of each lemma's rolesets.
    """

    def __init__(self, seen: Sequence[Seen]) -> None:
        numbers = {("", ""): 0}
        self.rule_of_pair: dict[str, int] = {}
        self.rules_of_word: dict[str, list[int]] = defaultdict(list)
        for word, lemma in dict.fromkeys((word, lemma) for word, lemma, _ in seen):
            stem = len(os.path.commonprefix([word, lemma]))  # noqa: RUF071
            number = numbers.setdefault((word[stem:], lemma[stem:]), len(numbers))
            self.rule_of_pair.setdefault(f"{word} {lemma}", number)
            self.rules_of_word[word].append(number)
        self.rules = list(numbers)

        rolesets = list(dict.fromkeys((lemma, sense) for _, lemma, sense in seen))
        self.rolesets = [".".join(roleset) for roleset in rolesets]
        self.rolesets_of_lemma: dict[str, list[int]] = defaultdict(list)
        for number, (lemma, _) in enumerate(rolesets):
            self.rolesets_of_lemma[lemma].append(number)
