"""An item's evidence and advice in one line each, for a terminal or a cell."""

from ontokeep.governance.promotion import counted
from ontokeep.model.json import Json


def grounds(item: Json, examples: int = 1) -> str:
    if item["kind"] == "merge":
        signals = ", ".join(dict.fromkeys(signal["signal"] for signal in item["signals"]))
        return f"{' and '.join(item['entities'])}: {item['why']} ({signals})"
    if item["kind"] == "mapping":
        return str(item["why"])
    if item["kind"] == "link":
        return f"{item['entity']}: {item['why']}" + (f" ({item['row']})" if item["row"] else "")
    if item["kind"] == "conflict":
        master, other = (f"{item[side]['value']} ({item[side]['source']})" for side in ("master", "other"))
        return f"accepting shows {other} in place of the master's {master}"
    edges = f", holding {counted(item['edges'], 'edge')}" if item.get("edges") else ""
    such_as = " | ".join(text if len(text) <= 50 else f"{text[:47]}..." for text in item["examples"][:examples])
    return f"{counted(item['things'], 'thing')}{edges}, such as {such_as}; {item['why']}"


def advice(item: Json) -> str:
    if not (given := item["advice"]):
        return ""
    if given["verdict"] == "unsure":
        return f"{given['model']} is unsure: {given['reason']}"
    target = f" {'of' if given['verdict'] == 'alias' else 'under'} {given['target']}" if given["target"] else ""
    return f"{given['model']} advises {given['verdict']}{target}: {given['reason']}"
