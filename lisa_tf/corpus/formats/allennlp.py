"""AllenNLP's results as a corpus: `words`, and `verbs` that each have `tags`."""

from collections.abc import Mapping, Sequence
from typing import Any

from lisa_tf.errors import CorpusError


def to_frames(verbs: Sequence[Mapping[str, Any]], words: Sequence[str]) -> list[dict[str, Any]]:
    """Returns `verbs` as our `frames`. AllenNLP names a verb's word, but not its position."""
    frames: list[dict[str, Any]] = []
    for verb in verbs:
        tags = verb.get("tags")
        if not (isinstance(tags, list) and len(tags) == len(words)):
            cause = f"the verb {verb.get('verb')!r} has not one tag for each of {len(words)} words"
            raise CorpusError(cause, "Save the whole of what AllenNLP's predictor returned.")
        # Verbs come in order. Its tagger may mark several words as V, or none, as for auxiliaries.
        after = frames[-1]["predicate"] + 1 if frames else 0
        spelt = [n for n, word in enumerate(words) if word == verb.get("verb")]
        marked = [n for n, tag in enumerate(tags) if tag == "B-V"]
        found = [n for n in spelt if n in marked] or marked or [n for n in spelt if n >= after]
        if not found:
            raise CorpusError(
                f"the verb {verb.get('verb')!r} is not among the words", "Mark it B-V."
            )
        frames.append({"predicate": next((n for n in found if n >= after), found[0]), "tags": tags})
    return frames
