"""The schema text that LangChain, LlamaIndex, neo4j-graphrag and the text-to-Cypher data sets print."""

import re
from collections.abc import Container

from ontokeep.converters.conversion import Conversion
from ontokeep.converters.draft import SAMPLED_VALUES, Draft, Fields
from ontokeep.converters.source import Source
from ontokeep.model.errors import InputError
from ontokeep.model.ontology import ROOT

_HEADING = re.compile(
    r"""(?:^|(?<=[.}\])]))[ \t\#*"]*+ (?:(?:graph~)?schema:\s*)? (?:the~|relevant~)*
    (?: (?P<nodes> nodes?(?:~labels|~types)?(?:~and(?:~their)?)?(?:~properties)? )
      | (?P<relations> (?:relationship|edge)s?(?:~types)?(?:~and(?:~their)?)?~properties )
      | (?P<patterns> relationships|relationship~patterns ) )
    (?:~\(with~datatypes\))? (?:~are)? (?:~the~following)? \** (?: [ \t]*:\** | [ \t]*$ )""".replace("~", r"[ \t]++"),
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_NAME = r"(?:`(?:[^`]|``)*+`|[^`()\[\]{}\n]|\([^():\n]*\))*?"
_NODE = rf"\(\s*({_NAME})\s*(?:\{{[^{{}}]*\}}\s*)?\)"
_PATTERN = re.compile(rf"{_NODE}\s*(<?)-\s*\[\s*({_NAME})\s*(?:\{{([^{{}}]*)\}}\s*)?\]\s*-(>?)\s*(?={_NODE})")
_TRIPLE = re.compile(r"""\{\s*['"]?start['"]?:(.*?),\s*['"]?type['"]?:(.*?),\s*['"]?end['"]?:(.*?)\}""")
_BRACES = re.compile(r"(?:^|(?<=[,}]))((?:`[^`]*`|[^{},])++)\{+([^{}]*)\}")
_LABEL_BULLET = re.compile(r"(?:[-*•]\s*)?\*\*(.+?)\*\*:?")
_PROPERTY_BULLET = re.compile(r"[-*•]\s*(?:`(?P<quoted>[^`]+)`|(?P<plain>[^:]+))(?P<rest>.*)")
_TYPE = r"(?:(?:LIST OF|ZONED|LOCAL) )*\w+(?:<.*?>+|\[\])?"
_RECORDS = re.compile(r"\[\s*\{.*\}\s*\]", re.DOTALL)


def read(source: Source) -> Conversion:
    draft, text = Draft(source), source.text
    if "\n" not in text.strip():  # copied from a JSON or Python string
        text = text.replace("\\n", "\n")
    headings = [h for h in _HEADING.finditer(text) if not _in_example(text, h.start())]
    starts = [0, *(heading.end() for heading in headings)]
    ends = [*(heading.start() for heading in headings), len(text)]
    for kind, start, end in zip([None, *(heading.lastgroup for heading in headings)], starts, ends, strict=True):
        section = _Section(draft, kind, text.count("\n", 0, start) + 1)
        section.read(text[start:end])
    return draft.finish("neo4j-text")


def _in_example(text: str, at: int) -> bool:
    return re.search(r"Example:|Available options:", text[text.rfind("\n", 0, at) + 1 : at]) is not None


def _bare(name: str) -> str:
    name = name.strip().removeprefix(":").strip()
    if len(name) > 1 and name[0] == name[-1] and name[0] in "`'\"":
        return name[1:-1].replace("``", "`")
    return name


def _names(inside: str, separator: str, known: Container[str]) -> list[str]:
    """The labels in `p:Person:Actor`, or the types in `:A|B`, unless the whole is a name that was listed."""
    if _bare(inside) in known:
        return [_bare(inside)]
    parts = re.findall(rf"(?:`[^`]*`|[^`{separator}])+", re.sub(r"^\w*\s*:", "", inside))
    return [name for name in map(_bare, parts) if name]


class _Section:
    def __init__(self, draft: Draft, kind: str | None, first_line: int) -> None:
        self.draft, self.kind, self.line = draft, kind, first_line
        self.add_owner = draft.add_relation if kind == "relations" else draft.add_type
        self.owner: Fields | None = None

    def read(self, text: str) -> None:
        if _RECORDS.fullmatch(text.strip()) and "properties" in text and self.kind != "patterns":
            self._read_records(text)
            return
        first_line, held = self.line, ""
        for offset, line in enumerate(text.split("\n")):
            if not held:
                self.line = first_line + offset
            line, held = f"{held} {line.strip()}".strip(), ""
            if line.count("{") > line.count("}") and self.kind and not (self.owner and line[0] in "-*•"):
                held = line  # the braces go on to the next line
            elif line.strip("`[]\"', ") and not line.startswith("```"):
                self._read_line(line)
        if held:
            raise InputError("a `{` is never closed", file=self.draft.source.name, line=self.line)

    def _read_records(self, text: str) -> None:
        """The oldest dialect, which prints the query's rows as Python does."""
        try:
            rows = Source(self.draft.source.name, text).data
        except InputError as error:
            raise InputError(error.cause, file=error.file, line=self.line + (error.line or 1) - 1) from None
        for row in rows:
            for name in row["labels"] if isinstance(row.get("labels"), list) else [row.get("labels") or row["type"]]:
                owner = self.add_owner(_bare(name))
                for own in row["properties"]:
                    fields = {"property": own} if isinstance(own, str) else own
                    self.draft.add_typed(owner, fields["property"], fields.get("type"))

    def _read_line(self, line: str) -> None:
        has_owners = self.kind in ("nodes", "relations")
        if has_owners and (label := _LABEL_BULLET.fullmatch(line)):
            self.owner = self.add_owner(_bare(label[1]))
        elif self.owner is not None and (bullet := _PROPERTY_BULLET.fullmatch(line)):
            self._add_bullet(self.owner, bullet["quoted"] or bullet["plain"].strip(), bullet["rest"])
        elif self._add_patterns(line):
            return
        elif self.kind != "patterns" and (owners := _BRACES.findall(line)):
            for name, inside in owners:
                self._add_braces(
                    self.add_owner(_bare(re.sub(r"^[\s)]*([-*•]\s+|\(\w*:|\"(?!.*\"))|:\s*$", "", name))), inside
                )
        elif has_owners and self.owner is None and re.fullmatch(r"\w+(\s*,\s*\w+)*", line):
            for name in line.split(","):
                self.add_owner(name.strip())
        else:
            self.draft.lose(f"line {self.line}", "the line is not a label, a property or a pattern")

    def _add_patterns(self, line: str) -> bool:
        triples, patterns = _TRIPLE.findall(line), _PATTERN.findall(line)
        for start, name, end in triples:
            self.draft.add_relation(_bare(name), (_bare(start), _bare(end)))
        if len(patterns) < len(re.findall(r"\)\s*<?-\s*\[", line)):
            raise InputError(
                "a pattern is not of the form (:A)-[:R]->(:B)", file=self.draft.source.name, line=self.line
            )
        for left, leftward, names, inside, rightward, right in patterns:
            starts, ends = (
                _names(side, ":", self.draft.types) or [ROOT] for side in ((right, left) if leftward else (left, right))
            )
            for name in _names(names, "|", self.draft.relations):
                pairs = [(start, end) for start in starts for end in ends]
                self._add_braces(self.draft.add_relation(name, *pairs, symmetric=not (leftward or rightward)), inside)
        return bool(triples or patterns)

    def _add_braces(self, owner: Fields, inside: str) -> None:
        for entry in re.findall(r"(?:`[^`]*`|[^,])+", inside):
            typed = re.fullmatch(r"(.*[^:]):+([^:`]*)", entry)
            name, spelled_type = typed.groups() if typed else (entry, "")
            if name.strip():
                self.draft.add_typed(owner, _bare(name), _bare(spelled_type))

    def _add_bullet(self, owner: Fields, name: str, rest: str) -> None:
        """A node's property is `` `name`: TYPE ``, and a relationship's `` `name: TYPE` ``."""
        spelled_type = ""
        if after := re.match(rf"\s*:\s*({_TYPE})", rest):
            spelled_type = after[1]
        elif within := re.fullmatch(rf"(.+): ({_TYPE})", name):
            name, spelled_type = within.groups()
        self.draft.add_typed(owner, name, spelled_type)
        if "Available options:" in rest:
            self.draft.lose(f"{owner['name']}.{name}", SAMPLED_VALUES)
