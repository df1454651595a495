"""What tomllib does not do: finding the line of a value, and forgiving a length or dice that lack their quotes."""

import json
import re
import tomllib
from collections import Counter, deque

from game.content.errors import KeyPath
from game.content.names import likeness
from game.limits import DEEPEST_NESTING

# Each closing quote is optional, so that one that is missing costs a single pass over the text.
_STRING_OR_COMMENT = (
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_TOKEN = re.compile(rf"{_STRING_OR_COMMENT}|[\[\]{{}},=\n]|[^\s\[\]{{}},=#\"']+")
_NUMBER = r"[+-]?(?:\d{0,12}\.)?\d{1,20}"
_FRACTION = r"\d{0,4} ?[\u00bc-\u00be]"
_UNIT = r"""(?:''|\u2019\u2019|["'\u201c\u201d\u2019\u2032\u2033\u00b0+]|[cfimd][a-z]{1,10}\.?)"""
_TERM = r"(?:\d{0,6}d\d{1,6}|\d{1,6})"
_BARE = re.compile(
    r"(?<=[=\[,\s])(?:"
    rf"(?P<measure>{_NUMBER}[ \u202f]?{_UNIT}|{_FRACTION} ?{_UNIT}?)"
    rf"|(?P<dice>(?=[-+\d ]{{0,20}}d\d){_TERM}(?: ?[-+] ?{_TERM}){{0,20}})"
    rf'|"(?P<inches>{_NUMBER} ?")"'
    r"|\u201c(?P<curly>[^\n\u201c]{0,500}?)\u201d"
    r"|(?P<truth>true|false)"
    rf")(?=[ \t]*(?:[,\]}}#\n]|\Z))|{_STRING_OR_COMMENT}",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


def with_quotes(text: str) -> str:
    """`range = 24"` as `range = "24\\""`, on the same lines. What a web page or a chat adds to a copy is dropped."""

    def mended(found: re.Match[str]) -> str:
        if bare := found["measure"] or found["dice"] or found["inches"] or found["curly"]:
            return json.dumps(bare, ensure_ascii=False)
        return found[0].lower() if found["truth"] else found[0]

    return _BARE.sub(mended, _FENCE.sub("", text.replace("\u00a0", " ")))


def has_comments(text: str) -> bool:
    return "#" in text and any(token[0] == "#" for token in re.findall(_STRING_OR_COMMENT, with_quotes(text)))


def has_endless_key(text: str) -> bool:
    """Whether a dotted key nests too deeply. tomllib would take minutes over one."""
    if text.count(".") < DEEPEST_NESTING:
        return False
    bare = re.sub(_STRING_OR_COMMENT, "x", text)
    return re.search(rf"(?:\.[\w \t-]*+){{{DEEPEST_NESTING}}}", bare) is not None


def lines_of(text: str) -> dict[KeyPath, int]:
    """The line on which each place in a valid document first appears, with keys as `likeness` spells them."""
    return _Surveyor(text).lines


class _Surveyor:
    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._tokens = deque(token for token in _TOKEN.findall(f"{text}\n") if token[0] != "#")
        self._line = 1
        rows: Counter[KeyPath] = Counter()  # how many tables each [[list]] has so far
        table: KeyPath = ()
        while self._next():
            if self._tokens[0] == "[":
                table = self._header(rows)
            else:
                self._pair(table)

    def _take(self) -> str:
        token: str = self._tokens.popleft()
        self._line += token.count("\n")
        return token

    def _next(self) -> str:
        while self._tokens and self._tokens[0] in (",", "\n"):
            self._take()
        return self._tokens[0] if self._tokens else ""

    def _note(self, place: KeyPath) -> KeyPath:
        self.lines.setdefault(place, self._line)
        return place

    def _keys(self, end: str) -> list[str]:
        written = "".join(iter(self._take, end))
        if '"' not in written and "'" not in written:
            return [likeness(key) for key in written.split(".")]
        keys, nest = [], tomllib.loads(f"{written} = 0")
        while isinstance(nest, dict):
            ((key, nest),) = nest.items()
            keys.append(likeness(key))
        return keys

    def _header(self, rows: Counter[KeyPath]) -> KeyPath:
        self._take()
        is_row = self._tokens[0] == "[" and self._take()
        keys = self._keys("]")
        place: KeyPath = ()
        for depth, key in enumerate(keys, start=1):
            place = self._note((*place, key))
            if is_row and depth == len(keys):
                rows[place] += 1
                self._take()
            if rows[place]:
                place = self._note((*place, rows[place] - 1))
        return place

    def _pair(self, place: KeyPath) -> None:
        for key in self._keys("="):
            place = self._note((*place, key))
        self._value(place)

    def _value(self, place: KeyPath) -> None:
        opening, index = self._take(), 0
        if opening not in ("[", "{"):
            while self._tokens[0] not in (",", "\n", "]", "}"):  # a date and its time
                self._take()
            return
        while self._next() not in ("]", "}"):
            if opening == "{":
                self._pair(place)
            else:
                self._value(self._note((*place, index)))
                index += 1
        self._take()
