"""An item's evidence and advice in one line each, for a terminal or a cell."""

from ontokeep.governance.promotion import counted
from ontokeep.model.json import Json
from ontokeep.model.phrasing import clipped
from ontokeep.model.signal_kinds import SignalKind

_MOST_SIGNALS = 3


def grounds(item: Json, examples: int = 1) -> str:
    if item["kind"] == "merge":
        return f"{' and '.join(item['entities'])}: {item['why']} ({_strongest(item['signals'])})"
    if item["kind"] == "mapping":
        return str(item["why"])
    if item["kind"] == "link":
        return f"{item['entity']}: {item['why']}" + (f" ({item['row']})" if item["row"] else "")
    if item["kind"] == "conflict":
        master, other = (f"{item[side]['value']} ({item[side]['source']})" for side in ("master", "other"))
        return f"accepting shows {other} in place of the master's {master}"
    edges = f", holding {counted(item['edges'], 'edge')}" if item.get("edges") else ""
    such_as = " | ".join(clipped(text, 50) for text in item["examples"][:examples])
    return f"{counted(item['things'], 'thing')}{edges}, such as {such_as}; {item['why']}"


def advice(item: Json) -> str:
    if not (given := item["advice"]):
        return ""
    if given["verdict"] == "unsure":
        return f"{given['model']} is unsure: {given['reason']}"
    target = f" {'under' if given['verdict'] == 'accept' else 'of'} {given['target']}" if given["target"] else ""
    return f"{given['model']} advises {given['verdict']}{target}: {given['reason']}"


def _strongest(signals: list[Json]) -> str:
    """Every described pair starts from the same doubt, so that signal says nothing of this one."""
    own = [one for one in signals if one["signal"] != SignalKind.BOTH_DESCRIBED.label]
    own.sort(key=lambda one: -abs(one["weight"]))
    sides = {
        side: list(dict.fromkeys(one["signal"] for one in own if (one["weight"] >= 0) == is_for))[:_MOST_SIGNALS]
        for side, is_for in (("for", True), ("against", False))
    }
    return "; ".join(f"{side}: {', '.join(names)}" for side, names in sides.items() if names)
