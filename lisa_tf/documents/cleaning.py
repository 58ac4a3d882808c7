"""Rewrites a text as its writer saw it, and remembers where each character came from.

Each repair is a regular expression and a replacement. They run one after another, so that a
later one sees the work of the earlier: `didn&#39; t` becomes `didn' t`, and then `didn't`.
"""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from html.entities import html5
from operator import itemgetter
from typing import NamedTuple

from lisa_tf.documents.english import is_word

Repair = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

_LETTER = r"[^\W\d_]"
_LAST_WORD = re.compile(rf"{_LETTER}*$")
_LONGEST_WORD = 40

# What each HTML tag becomes. Only these count as tags, so "<mia@example.org>" and "a<b" are text.
_TAGS = {
    **dict.fromkeys(("a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i"), ""),
    **dict.fromkeys(("ins", "mark", "o:p", "q", "s", "small", "span", "strike", "strong"), ""),
    **dict.fromkeys(("sub", "tt", "u", "wbr"), ""),
    **dict.fromkeys(("img", "link", "meta", "sup"), " "),
    **dict.fromkeys(("article", "blockquote", "body", "center", "dd", "div", "dl", "dt"), "\n\n"),
    **dict.fromkeys(("figcaption", "figure", "footer", "head", "header", "hr", "html"), "\n\n"),
    **dict.fromkeys(("main", "ol", "p", "pre", "section", "table", "tbody", "td", "th"), "\n\n"),
    **dict.fromkeys(("thead", "title", "tr", "ul"), "\n\n"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "\n\n# "),
    "li": "\n\n\u2022 ",
    "br": "\n",
}
_TAG = re.compile(
    # The content of these is no text. It ends before the next of its kind, to keep the time linear.
    r"<(?P<hidden>script|style)\b(?:(?!<(?P=hidden)\b).)*?</(?P=hidden)\s*>"
    r"|<!--(?:(?!<!--).)*?-->|<!doctype[^<>]*>"
    rf"|<(?P<closes>/?)(?P<name>{'|'.join(_TAGS)})(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>(?P<gap>\s*)",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
# Text that was escaped twice has "&amp;#39;".
_REFERENCE = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,30};)")
_LINE_BREAK = re.compile(r"\r{1,2}\n|[\r\x85\u2028\u2029]")
_CONTROL = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CITATION = re.compile(
    r"\[(?:\d{1,3}(?:[,;\u2013-] ?\d{1,3}){0,9}|[a-z]|(?:note|nb) \d{1,3}|edit|\w{1,20} needed)\]"
    r"|(?<=[^\d\s][.!?,;])[\u00b9\u00b2\u00b3\u2070\u2074-\u2079]{1,3}"
)
_QUOTED_LINE = re.compile(r"^(?:> ?)+(?=\s|[^\W\d])", re.MULTILINE)  # As in a reply to an email.
_INVISIBLE = re.compile(
    r"[\xad\u200e\u200f\u202a-\u202e\u2060-\u2069]+"
    # Outside a word these are a space, or hold an emoji together.
    r"|(?<=\w)[\u200b-\u200d\ufeff]+(?=\w)"
)
_BROKEN_WORD = re.compile(
    rf"(?P<hyphen>[-\u2010\xad])(?<={_LETTER}.)[ \t]{{0,80}}\n[ \t]{{0,80}}(?=(?P<rest>{_LETTER}+))"
)

# What people and programs put for an apostrophe. The last is UTF-8 read as Windows-1252.
_NEAR_APOSTROPHE = r"(?:[`\xb4\u2018\u02bc\u2032\x92\ufffd]|\\+'|''|\xe2\u20ac\u2122|\xe2\x80\x99)"
_APOSTROPHE = rf"(?:{_NEAR_APOSTROPHE}|['\u2019])"
_NEGATED = "do|does|did|ca|wo|is|was|are|were|would|could|should|have|has|had|ai|must|need|sha"
_BROKEN_NEGATION = re.compile(
    rf"(?i:\b(?:{_NEGATED}))"
    rf"(?:(?P<gap>[nN](?: ?{_APOSTROPHE} ?|[\"?;])(?=[tT]\b)|n (?=t(?![\w-]|\.\w)))"
    rf"|(?P<early>{_APOSTROPHE}n(?=t\b)))"
)
_BROKEN_CLITIC = re.compile(rf"(?<={_LETTER}){_NEAR_APOSTROPHE}(?=(?i:s|t|re|ve|ll|d|m)\b)")


class _Edit(NamedTuple):
    """A replacement: `old_start` to `old_end` before it became `start` to `end` after it."""

    start: int
    end: int
    old_start: int
    old_end: int


class Cleaned:
    """A text as a tokenizer should see it, with the way back to the original."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._rounds: list[list[_Edit]] = []

    def repair(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        """Replaces each match, as `re.sub` does."""
        edits: list[_Edit] = []

        def replace(match: re.Match[str]) -> str:
            new = replacement(match)
            if len(new) != len(match[0]):  # Otherwise every character stays in its place.
                start = match.start() + (edits[-1].end - edits[-1].old_end if edits else 0)
                edits.append(_Edit(start, start + len(new), *match.span()))
            return new

        self.text = pattern.sub(replace, self.text)
        if edits:
            self._rounds.append(edits)

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Returns where `text[start:end]`, which must not be empty, stands in the original."""
        for edits in reversed(self._rounds):
            start, end = _source_of(start, edits)[0], _source_of(end - 1, edits)[1]
        return start, end


def clean(text: str, is_prose: bool = False) -> Cleaned:
    """Makes the repairs that docs/documents.md lists. Every line break becomes "\\n".

    Args:
        is_prose: Also blank citation marks, such as "[12]", and the ">" before quoted lines.
    """
    cleaned = Cleaned(text)
    for pattern, replacement in _REPAIRS + _PROSE_REPAIRS * is_prose:
        cleaned.repair(pattern, replacement)
    return cleaned


def _source_of(position: int, edits: list[_Edit]) -> tuple[int, int]:
    """Returns the span that one character came from."""
    index = bisect_right(edits, position, key=itemgetter(0)) - 1
    if index >= 0:
        edit = edits[index]
        if position < edit.end:
            return edit.old_start, edit.old_end
        position += edit.old_end - edit.end
    return position, position + 1


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _replace_tag(match: re.Match[str]) -> str:
    if not match["name"]:
        return " "
    new = _TAGS[match["name"].lower()]
    if "\n" not in new:
        return new + match["gap"]
    return "\n\n" if match["closes"] and new != "\n" else new


def _replace_reference(match: re.Match[str]) -> str:
    is_known = match[1].startswith("#") or match[1] in html5
    return html.unescape(f"&{match[1]}") if is_known else match[0]


def _replace_line_break(match: re.Match[str]) -> str:
    return "\n\n" if match[0] == "\u2029" else "\n".rjust(len(match[0]))


def _mend_negation(match: re.Match[str]) -> str:
    broken = match["gap"] or match["early"]
    if broken[1:] in ("'", "\u2019") and match["gap"]:
        return match[0]
    return match[0].removesuffix(broken) + ("N'" if broken[0] == "N" else "n'")


def _join_broken_word(match: re.Match[str]) -> str:
    """Drops the hyphen of "exam-ined" and "Kowal-ski", but not of "well-known" or "anti-French"."""
    before = _LAST_WORD.search(match.string, max(match.start() - _LONGEST_WORD, 0), match.start())
    first, rest = before[0] if before else "", match["rest"]
    if match["hyphen"] == "\xad":
        return ""
    if rest[0].isupper() and not first.isupper():
        return "-"
    first, rest = first.lower(), rest.lower()
    return "-" if not is_word(first + rest) and is_word(first) and is_word(rest) else ""


_REPAIRS: list[Repair] = [
    (_REFERENCE, _replace_reference),
    (_TAG, _replace_tag),
    (_LIGATURE, lambda match: unicodedata.normalize("NFKC", match[0])),
    (_BROKEN_CLITIC, lambda _: "'"),
    (_BROKEN_NEGATION, _mend_negation),
    (_LINE_BREAK, _replace_line_break),
    (_CONTROL, _blank),
    (_SURROGATE, lambda _: "\ufffd"),
    (_BROKEN_WORD, _join_broken_word),
    (_INVISIBLE, lambda _: ""),
]
_PROSE_REPAIRS: list[Repair] = [(_CITATION, _blank), (_QUOTED_LINE, _blank)]
