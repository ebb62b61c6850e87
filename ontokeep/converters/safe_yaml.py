"""YAML as schema authors mean it: keys are text, `NO` and `2020-01-01` are too, and aliases cannot blow up."""

import re
from typing import Any

import yaml

from ontokeep.model.errors import InputError

DEEPEST = 200
MOST_ALIASED_NODES = 1_000_000
_TAG = "tag:yaml.org,2002:"
NO_BREAK_SPACES = "\xa0\u2007\u202f"
_SPACE = f"[ {NO_BREAK_SPACES}]"
_LAYOUT_SPACES = re.compile(rf"(?:^|(?<=[-:,\[{{])){_SPACE}+|(?<!{_SPACE}){_SPACE}+(?=$|[#\]}}])", re.MULTILINE)
"""Spaces that lay a document out. A copy from a web page has no-break spaces there, which YAML takes for letters."""
_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):  # type: ignore[misc]
    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag in (f"{_TAG}null", f"{_TAG}merge")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    repeated_keys: list[str]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != f"{_TAG}merge":
                key.tag = f"{_TAG}str"
                if key.value in seen:
                    self.repeated_keys.append(key.value)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _kind, _pattern, _firsts in (
    ("bool", "true|True|TRUE|false|False|FALSE", "tTfF"),
    ("int", "-?(0|[1-9][0-9]*)", "-0123456789"),
    ("float", r"-?[0-9]+\.[0-9]+([eE][-+][0-9]+)?|-?\.inf", "-.0123456789"),
):
    _Loader.add_implicit_resolver(f"{_TAG}{_kind}", re.compile(f"^(?:{_pattern})$"), list(_firsts))


def load_yaml(text: str, file: str, repeated_keys: list[str]) -> Any:
    """The value of a YAML text. Keys given twice in one mapping are added to `repeated_keys`."""
    text = _LAYOUT_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
    try:
        _check_size(text, file)
        loader = _Loader(text)
        loader.repeated_keys = repeated_keys
        return loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line, column = (mark.line + 1, mark.column + 1) if mark else (None, None)
        raise InputError(f"broken YAML: {error.problem}", file=file, line=line, column=column) from None
    except yaml.YAMLError as error:
        raise InputError(f"broken YAML: {error}", file=file) from None


def _check_size(text: str, file: str) -> None:
    """Measures the document from its events, before anything is built."""
    sizes: dict[str | None, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    total = aliased = 0
    for event in yaml.parse(text, Loader=_Base):
        total += 1
        fault = None
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, total))
            if len(open_nodes) > DEEPEST:
                fault = f"the YAML is nested over {DEEPEST} deep"
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            sizes[anchor] = total - start
        elif isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 0)
            aliased += sizes.get(event.anchor, 0)
            if any(anchor == event.anchor for anchor, _ in open_nodes):
                fault = f"the YAML alias '{event.anchor}' contains itself"
            elif aliased > MOST_ALIASED_NODES:
                fault = f"YAML aliases expand to over {MOST_ALIASED_NODES:,} values"
        if fault:
            raise InputError(fault, file=file, line=event.start_mark.line + 1 if event.start_mark else None)
