"""Text to terms, in one way for the index, for queries and for highlighting.

Letters and digits are parted, so that "COVID-19", "Covid19" and "covid 19" agree. A marker's sign becomes a
word, so that "HER2+" is "HER2-positive" and is not "HER2-". "Non" is joined to the word that it negates, so
that small cell lung cancer is not found inside non-small cell lung cancer.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from search.query.vocabulary import WORDS

BREAK = "¶"
"""A term that no query holds. Between the items of a list, it stops a phrase from running across them."""

LONGEST_TERM = 60
_MARKERS = "|".join(WORDS["markers"])
MARKER = re.compile(rf"(?<![^\W_])(?:{_MARKERS}|[a-z]{{1,5}}\d{{1,3}})", re.IGNORECASE)
_LOOSE_PLUS = re.compile(rf"(\b(?:{_MARKERS}|cd\d{{1,3}})) \+(?![/-])", re.IGNORECASE)
_PIECE = re.compile(
    r"""(?P<possessive> (?<=\w) ['’`´] s \b )
      | (?P<sign> \([-+]\) | [-+]ve\b | \+(?!/-) | -(?![^\W_]) )
      | (?P<word> \d+(?:\.\d+)? | [^\W\d_]+ )""",
    re.IGNORECASE | re.VERBOSE,
)
_SAME_LENGTH = str.maketrans(dict.fromkeys("‐‑‒–−", "-") | {"⁺": "+", "⁻": "-"})
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa"}
_PIECE_OF_GREEK = re.compile(f"[{''.join(_GREEK)}]|[^{''.join(_GREEK)}]+")
_IZE = re.compile(r"(?<=\w{3})iz(?:e[drs]?|ers|ing|ations?)$")
_FOLD = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold()).build()
_STEM = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()


class Token(NamedTuple):
    term: str
    start: int
    end: int


def fold(word: str) -> str:
    """Lower case, without accents."""
    word = word.lower()
    return word if word.isascii() else "".join(_FOLD.analyze(_GREEK.get(word, word))).lower()


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Snowball's stem, except where it joins different things: pancreatitis and pancreatic, colon and
    colonization."""
    if word in WORDS["capitals"]:
        return word
    word = fold(word)[:LONGEST_TERM]
    if word.startswith("non") and len(word) > 4:
        return "non" + stem(word[3:])
    word = WORDS["irregular"].get(word, word)
    if len(word) <= 3 or word.endswith("itis") or word in WORDS["unstemmed"]:
        return word
    root, found = _IZE.subn("iz", word)
    return root if found else _STEM.analyze(word)[0]


def _chunk_tokens(chunk: str) -> Iterator[Token]:
    """The terms of a run of text without spaces."""
    if chunk.isascii() and chunk.isalpha():
        yield Token(stem(chunk), 0, len(chunk))
        return
    chunk = chunk.translate(_SAME_LENGTH)
    marker_ends = {marker.end() for marker in MARKER.finditer(chunk)}
    for piece in _PIECE.finditer(chunk):
        start, text = piece.start(), piece[0]
        if piece.lastgroup == "word":
            for part in _PIECE_OF_GREEK.finditer(text):
                yield Token(stem(part[0]), start + part.start(), start + part.end())
        elif piece.lastgroup == "sign" and (len(text) > 1 or _is_status(chunk, start, marker_ends)):
            yield Token(stem("positive" if "+" in text else "negative"), start, piece.end())


def _is_status(chunk: str, at: int, marker_ends: set[int]) -> bool:
    """Whether a lone sign gives a status ("CD4+", "COVID+") and does not join two things ("A+B", "pre-")."""
    closes_word = chunk[at] == "+" and chunk[at - 1 : at].isalpha() and not chunk[at + 1 : at + 2].isalnum()
    return at in marker_ends or closes_word


def _prepared(text: str) -> str:
    """The text with "HER2 +" closed up. Its length is kept, so that offsets hold."""
    return _LOOSE_PLUS.sub(r"\1+ ", text) if " +" in text else text


def tokens(text: str) -> list[Token]:
    """Each term with its place in the text."""
    found: list[Token] = []
    negated = False
    for chunk in re.finditer(r"\S+", _prepared(text)):
        for term, start, end in _chunk_tokens(chunk[0]):
            token = Token(term, chunk.start() + start, chunk.start() + end)
            if negated:
                non = found.pop()
                token = Token(non.term + term, non.start, token.end)
            found.append(token)
            negated = term == "non"
    return found


class _Chunks(dict[str, str]):
    """Each chunk's terms, worked out once. Nearly every chunk of a library has been seen before, and
    looking it up is several times faster than tokenising it again, in Python or in Tantivy."""

    def __missing__(self, chunk: str) -> str:
        if len(self) > 400_000:
            self.clear()
        pieces = _chunk_tokens(unicodedata.normalize("NFC", chunk))
        text = "".join(term if term == "non" else term + " " for term, _, _ in pieces)
        self[chunk] = text = f" {BREAK} " if chunk == BREAK else text
        return text


_CHUNKS = _Chunks()


def normalise(text: str) -> str:
    """The text's terms, parted by spaces."""
    return "".join(map(_CHUNKS.__getitem__, _prepared(text).split()))


def terms(text: str) -> tuple[str, ...]:
    return tuple(term for term in normalise(text).split() if term != BREAK)
