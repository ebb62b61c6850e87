"""Takes apart the English sentences with which an extractor describes a thing."""

import re
from typing import NamedTuple

_SUBJECT = r"(?:The (?:entity|term) )?(?P<subject>[^,();:]{1,80}?)"
_ASIDE = r'(?P<aside>,[^;]{1,120}?,"?| \([^()]{1,60}\))?'
_IS = r"(?:(?:is|are|was|were)(?: \w+ed as)?|refers? to|serves as)"
_DEFINITION = re.compile(rf"{_SUBJECT}{_ASIDE} {_IS} (?P<rest>.*)", re.DOTALL)
_APPOSITION = re.compile(rf"{_SUBJECT}(?P<aside>), (?P<rest>(?:the|an?|\w+'s) .*)", re.DOTALL)

_CALLED = r"(?:known as|referred to as|identified as|called|named)"
_ALSO = r"(?:(?:also|often|commonly|sometimes|better|later|simply) (?:\w+ly )?)"
_SHORT = r"abbreviated(?: as| to)?|short for|stands for|a\.?k\.?a\.?"
_NAME = r"(?:simply )?((?:Mrs?\.|Dr\.|[^,.;()]){2,70})"
_NAME_IN_AN_ASIDE = re.compile(rf"\W*(?:{_ALSO}?{_CALLED}|{_SHORT}|or) {_NAME}")
# After a capitalised word, as in `works with Olaf, also known as Skipper`, the other name is somebody else's.
_NAME_IN_THE_TEXT = re.compile(
    rf"(?:\b[a-z]+,? \(?(?:{_ALSO}{_CALLED}|{_SHORT})|is (?:an?|another|the) (?:\w+ )?(?:nick)?name (?:of|for)) {_NAME}"
)

_END_OF_A_NOUN = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\b[A-Z])\.(?: |$)|[;:(]"
    r"|(?<!ed)(?<!ful)(?<!ous),(?= (?:an?|the|and|\w+(?:ed|ing|ly|[^su]s)|known)\b)"
    r"| (?:who|whom|whose|which|that|where|when|known)\b"
    r"| (?:in|at|on|with|from|to|for|during|by|as|under|near|within|between)\b"
    r"| \w{3,}ed (?:in|by|as|to|at|with|for)\b"
)
_END_OF_A_STATEMENT = re.compile(r'(?<=[a-z")]{3})\."? | (?:such as|includ\w+|like|unlike|of which)\b')


class Opening(NamedTuple):
    """`Ida, or Skipper, is the pilot` has the subject `Ida`, the aside `, or Skipper,` and the rest `the pilot`."""

    subject: str
    aside: str
    rest: str


def opening_of(text: str) -> Opening | None:
    found = _DEFINITION.match(text) or _APPOSITION.match(text)
    return found and Opening(found["subject"], found["aside"] or "", found["rest"])


def other_names(text: str, aside: str) -> list[str]:
    """The names that a description gives as those of its own subject."""
    in_the_aside = _NAME_IN_AN_ASIDE.match(aside)
    found = [*(in_the_aside.groups() if in_the_aside else ()), *_NAME_IN_THE_TEXT.findall(text)]
    if not found and aside.startswith((" (", ", the ")):
        return [aside.strip(' ,()"')]
    return [first_noun(name) for names in found for name in names.split(" or ")]


def first_noun(text: str) -> str:
    """`the old pilot of Skerry`, from `the old pilot of Skerry who guides the ships`."""
    return _END_OF_A_NOUN.split(text, 1)[0]


def first_statement(text: str) -> str:
    """The first sentence, without any examples that it goes on to give."""
    return _END_OF_A_STATEMENT.split(text, 1)[0]
