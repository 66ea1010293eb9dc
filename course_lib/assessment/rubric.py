"""The rubric that a mark scheme gives, and the points that its items add up to.

A part of a scheme that could be read in two ways gives no item: the marker still sees it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from course_lib.assessment.records import Criterion

_SPELLED = {
    **dict.fromkeys(("½", "1/2", "half", "half a", "demi", "un demi"), 0.5),
    **{"¼": 0.25, "1/4": 0.25, "¾": 0.75, "3/4": 0.75, "1½": 1.5},
    **{"one": 1.0, "un": 1.0, "two": 2.0, "deux": 2.0},
}
_NUMBER = "|".join([*sorted(_SPELLED, key=len, reverse=True), r"\d+(?:[.,]\d+)?", r"\.\d+"])
_AMOUNT = rf"(?P<sign>[-–+]|−\s?)?(?P<number>{_NUMBER})"
_UNIT = r"[\s-]?(?:points?|pts?\b\.?|marks?)(?!\w)"
_FOR = r"\s+(?:for|if|pour|si)\s"
_EACH = r"(?:each|every|per|chaque|chacune?|par)\b"


def _forms(*patterns: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(pattern, re.IGNORECASE) for pattern in patterns)


# What may open an item anywhere in a line; only at its start; and only if no other item earns.
_ANYWHERE = _forms(rf"\**{_AMOUNT}{_UNIT}\**(?:,\s+(?P<label>[^:.;]{{1,60}}?))?\s*:\**(?!\S*=)")
_AT_START = _forms(
    rf"\**[(\[]{_AMOUNT}(?:{_UNIT}|(?<=[½¼¾]))[)\]]\**(?:\s*:|\s+[-–—](?=\s))?",
    rf"\**{_AMOUNT}{_UNIT}\**\s+[-–—]\s",
    rf"(?=[-–−+½¼¾]|\d[.,]\d){_AMOUNT}\s*:\s",
    rf"(?=[-–−]){_AMOUNT}(?:{_UNIT})?{_FOR}(?!{_EACH})",
    rf"{_AMOUNT}\s?pts?\s(?!{_EACH}|(?:for|if|pour|si|max\w*|in|au|en|total)\b)",
)
_LAST_RESORT = _forms(
    rf"(?!0\s){_AMOUNT}{_UNIT}{_FOR}(?![^.;]*\b(?:{_EACH}|(?:alone|only|seule?|seulement)\b))"
)
_CLOSING = re.compile(
    rf"(?:\s[(\[]|\s?:\s|\s[-–—]\s){_AMOUNT}(?:{_UNIT}|(?<=[½¼¾]))[)\]]?\s*(?:[.;,](?:\s+|$)|$)",
    re.IGNORECASE,
)

_VERBATIM = re.compile(r"(?s:```.*?```|\$\$.*?\$\$)|`[^`\n]+`|\$[^$\n]+(?:\n[^$\n]+)?\$")
_BULLET = re.compile(r"\s*(?:[-*+•–—]|\(?(?:\d{1,2}|[a-h])[.)])\s+")
_NUMBERED = re.compile(rf"{_AMOUNT}(?:\s*:|{_UNIT})", re.IGNORECASE)
_SHARE = re.compile(rf"\s\((?:half|la moitié|0[.,]\d+|(?:{_NUMBER}){_UNIT})\)", re.IGNORECASE)
_ADVICE = re.compile(
    r"(?:^|(?<=[.!?])\s+)(?:(?:also\s|do\snot\s|ne\spas\s)?"
    r"(?:accept(?:er)?|award|deduct|refuser|accorder|retirer|penali[sz]e|pénaliser)\b"
    r"|(?:half|la\smoitié|nothing|rien|no\spoints?|aucun\spoint)"
    rf"{_FOR}|(?:{_NUMBER}){_UNIT}(?:{_FOR}|\s(?:{_EACH}|without\b|sans\b))"
    r"|give\s(?:this|half|full)\b|not\s\"|if\sthe\sstudent|si\s[^.,]*l.étudiant)",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\W*(?:(?:part|partie|question|step|étape)\s+\w{1,2}|(?:in\s|au\s)?total|max\w*|barème)?\W*",
    re.IGNORECASE,
)
_WORD = re.compile(
    r"(?!(?:ln|log|exp|sin|cos|tanh?|eta|d[a-z](?<!de)(?<!do)(?<!du))\b)"
    r"(?:[aà](?=\s\w\w)|[cdjlnsy](?=['’]\w)|[a-zà-ÿœ]{2,}(?=[\s,:;'’-]|\.?$))(?!\s[=<>≤≥+*/^])"
)
_WRAPPED = 60  # characters, from which a line may have been broken only for want of room


@dataclass(frozen=True)
class _Item:
    points: float
    text: str
    bullet: str = ""  # with its indentation


def criteria_in(scheme: str) -> tuple[Criterion, ...]:
    """One for each `0.5 point: ...`, or the like. The rest is advice to the marker."""
    items = _items_in(scheme, _ANYWHERE)
    if not any(item.points > 0 for item in items):
        items = _items_in(scheme, _ANYWHERE + _LAST_RESORT)
    return tuple(Criterion(str(n), item.points, item.text) for n, item in enumerate(items, 1))


def sum_of(criteria: Iterable[Criterion], maximum: float) -> float:
    return min(maximum, max(0.0, round(sum(one.points for one in criteria if one.is_given), 4)))


def _items_in(scheme: str, forms: tuple[re.Pattern[str], ...]) -> list[_Item]:
    hidden = list(dict.fromkeys(_VERBATIM.findall(scheme)))
    scheme = _VERBATIM.sub(lambda found: f"\0{'_' * hidden.index(found[0])}\0", scheme)
    items = [
        replace(item, text=text, bullet=bullet)
        for bullet, passage in _passages(scheme)
        for item in _opened(passage, forms) or _closed(passage)
        if (text := _for_students(item.text))
    ]

    def shown(text: str) -> str:
        return re.sub("\0(_*)\0", lambda found: hidden[len(found[1])].replace("\n", " "), text)

    return [replace(item, text=shown(item.text)) for item in _unambiguous(items)]


def _passages(scheme: str) -> Iterator[tuple[str, str]]:
    """Each paragraph, or line of one that starts anew, on one line and apart from its bullet."""
    for paragraph in re.split(r"\n\s*\n", scheme.replace("\r", "")):
        bullet, lines = "", list[str]()
        for line in filter(str.strip, paragraph.split("\n")):
            sign = found[0] if (found := _BULLET.match(line)) else ""
            text = re.sub(r"[ \t]+", " ", line.removeprefix(sign)).strip()
            if lines and not _starts_anew(text, sign, lines[-1], bullet):
                lines.append(f"{sign.strip()} {text}".strip())
                continue
            if lines:
                yield bullet, " ".join(lines)
            bullet, lines = sign, [text]
        if lines:
            yield bullet, " ".join(lines)


def _starts_anew(text: str, sign: str, above: str, bullet: str) -> bool:
    if _opening(text, _ANYWHERE) or (sign and len(sign) <= len(bullet)) or _ends_in_points(above):
        return True
    has_points = _opening(text, _AT_START) or _NUMBERED.match(text) or _ends_in_points(text)
    is_broken = len(above) >= _WRAPPED and not above.endswith((".", ";", ":"))
    return bool(has_points) and bool(sign or not is_broken)


def _opening(text: str, forms: Iterable[re.Pattern[str]], at: int = 0) -> re.Match[str] | None:
    return next(filter(None, (form.match(text, at) for form in forms)), None)


def _ends_in_points(text: str) -> bool:
    return any(found.end() == len(text) for found in _CLOSING.finditer(text))


def _opened(passage: str, forms: tuple[re.Pattern[str], ...]) -> list[_Item]:
    """Those that begin with their points."""
    heads = [head] if (head := _opening(passage, forms + _AT_START)) else []
    for gap in re.finditer(r"[.;,:!?] ", passage):
        later = forms + _AT_START[:1] * (gap[0] != ", ")
        if (head := _opening(passage, later, gap.end())) and head.end() < len(passage):
            heads += [head] * (not heads or heads[-1].end() <= head.start())
    ends = [head.start() for head in heads[1:]] + [len(passage)]
    return [
        _Item(_points(head), _label(head) + passage[head.end() : end].strip())
        for head, end in zip(heads, ends, strict=False)
        if not re.match(_EACH, head.groupdict().get("label") or "", re.IGNORECASE)
    ]


def _closed(passage: str) -> list[_Item]:
    """Those that end with their points."""
    if not _ends_in_points(passage) or _NUMBERED.match(passage):
        return []
    tails = list(_CLOSING.finditer(passage))
    starts = [0] + [tail.end() for tail in tails]
    return [_Item(_points(t), passage[s : t.start()]) for s, t in zip(starts, tails, strict=False)]


def _points(found: re.Match[str]) -> float:
    number = found["number"].lower()
    size = _SPELLED.get(number) or float(number.replace(",", "."))
    return -size if size and found["sign"] not in (None, "+") else size


def _label(head: re.Match[str]) -> str:
    """The `test_infer` of `1 point, test_infer: ...`, with the space that its colon had."""
    label = (head.groupdict().get("label") or "").split(",")[0]
    label = f"`{label}`" if re.fullmatch(r"\w+_\w+", label) else label
    return label and label + ("\u00a0: " if re.search(r"\s:", head[0]) else ": ")


def _for_students(text: str) -> str:
    """Without the advice that follows it. A symbol such as `p` or `dL/dz` keeps its case."""
    text = _SHARE.sub("", text) if len(_SHARE.findall(text)) > 1 else text
    text = _ADVICE.split(text, maxsplit=1)[0].strip().rstrip(";, ")
    if _TITLE.fullmatch(text) and "\0" not in text:
        return ""
    return text[0].upper() + text[1:] if _WORD.match(text) else text


def _unambiguous(items: list[_Item]) -> list[_Item]:
    """Without the total above a list of items, nor a lone dash, which may be a minus."""
    kept = [item for n, item in enumerate(items) if not _is_total(item, items[n + 1 :])]
    if all(item.bullet for item in kept if item.points > 0):
        return kept
    return [item for item in kept if item.points <= 0 or item.bullet.strip() not in ("-", "–")]


def _is_total(item: _Item, below: list[_Item]) -> bool:
    end = next((n for n, one in enumerate(below) if len(one.bullet) <= len(item.bullet)), None)
    parts = [one.points for one in below[:end] if one.points > 0]
    return len(parts) > 1 and round(sum(parts), 4) == item.points
