"""Random Intents for the graph of `world`."""

import random

from tests.intent.world import PARENTS, PROPERTIES, RELATIONS

_VALUES = {
    "string": ["Ida Brandt", "Wei Zhang", "Oslo", "rust", "lead", "10", "a", "", "O'D", 'x" \\u0022', "http://a.example/"],
    "integer": [0, 1, 2, 20, 34, 70, 1990, 34.5],
    "float": [0.25, 1, 10, 34],
    "boolean": [True, False],
    "date": ["1990", "1990-03", "1990-03-01", "1973-12-31"],
    "datetime": ["2001", "2020-01-01T00:00:00Z", "2001-05-06"],
}  # fmt: skip
_ORDER = ["eq", "neq", "lt", "lte", "gt", "gte", "in"]


class Maker:
    """Intents that are valid by construction. With `plain`, only those that mean the same on a graph with no store."""

    def __init__(self, seed, plain=False):
        self.rng, self.plain = random.Random(seed), plain
        self.names = iter(["p", "order", "n", "x", "null", "two words", "a`b", *(f"v{n}" for n in range(99))])

    def intent(self):
        rng, scope = self.rng, {}
        intent = self.pattern(scope, None, rng.randrange(4))
        sure = dict(scope)
        if self.maybe(0.2):
            intent["not_exists"] = [self.part(dict(sure), sure)]
        if self.maybe(0.35):
            intent["optional"] = [self.part(scope, sure) for _ in range(rng.randint(1, 2))]
        intent["filter"] = [self.condition(scope, sure) for _ in range(rng.choice([0, 0, 1]))]
        grouped = self.maybe(0.45)
        values = [self.value(scope, whole=not self.plain) for _ in range(rng.randint(not grouped, 2))]
        values += [self.aggregate(scope) for _ in range(grouped * rng.randint(1, 2))]
        intent["return"] = [
            value | {"as_name": f"c{at}"} if "math" in value or self.maybe(0.5) else value
            for at, (value, _) in enumerate(values)
        ]
        intent["return"] = [one for at, one in enumerate(intent["return"]) if one not in intent["return"][:at]]
        scalars = [(value, kind) for value, kind in values if "*" not in kind]
        if grouped and self.maybe(0.3):
            intent["group_by"] = [{"alias": rng.choice(list(scope))}]
        elif self.maybe(0.25):
            intent["distinct"] = True
        elif not grouped:
            scalars += [(value, kind) for value, kind in [self.value(scope)] if "*" not in kind]
        if grouped and self.maybe(0.4) and "*" not in (tested := self.aggregate(scope))[1]:
            intent["having"] = [self.comparison(*tested)]
        if scalars and self.maybe(0.5) and not (self.plain and any("*" in kind for _, kind in values)):
            intent["order_by"] = [rng.choice(scalars)[0] | {"descending": self.maybe(0.5)}]
            intent |= {"limit": rng.randint(1, 4), "skip": rng.choice([0, 0, 1])} if self.maybe(0.6) else {}
        return intent | (
            {"at": rng.choice(["2017", "2018", "2018-06", "3000", "any"])} if not self.plain and self.maybe(0.2) else {}
        )

    def maybe(self, odds):
        return self.rng.random() < odds

    def node(self, scope, kind):
        kind = self.rng.choice([kind, kind, kind, *(child for child, parent in PARENTS.items() if parent == kind)])
        scope[alias := next(self.names)] = PARENTS.get(kind, kind)
        return {"class": kind, "alias": alias}

    def pattern(self, scope, start, steps):
        rng = self.rng
        first = {"alias": start} if start else self.node(scope, rng.choice(["Person", "Person", "Firm", "Town"]))
        reached, traverse = [first["alias"]], []
        for _ in range(steps):
            here = rng.choice(reached)
            ways = [(name, end) for name, ends in RELATIONS.items() for end in (0, 1) if ends[end] == scope[here]]
            name, end = rng.choice(ways)
            known = [alias for alias in reached if scope[alias] == RELATIONS[name][1 - end]]
            to = {"alias": rng.choice(known)} if known and traverse and self.maybe(0.2) else None
            to = to or self.node(scope, RELATIONS[name][1 - end])
            step = {
                "from": here,
                "relationship": name,
                "direction": rng.choice([["out", "in"][end]] * 4 + ["both"]),
                "to": to,
            }
            if len(set(RELATIONS[name])) == 1 and self.maybe(0.35):
                step |= {"min_hops": rng.choice([0, 1, 1, 2]), "max_hops": rng.choice([2, 3])}
            elif name in PROPERTIES:
                step["alias"] = next(self.names)
                scope[step["alias"]] = name
            reached.append(to["alias"])
            traverse.append(step)
        return {"start": first, "traverse": traverse}

    def part(self, scope, sure, depth=1):
        inner = dict(sure)
        start = self.rng.choice([alias for alias, kind in sure.items() if kind not in RELATIONS])
        part = self.pattern(inner, start, self.rng.randint(1, 2))
        scope |= inner
        return part | {"filter": [self.condition(inner, inner, depth)] if self.maybe(0.4) else []}

    def value(self, scope, whole=False):
        alias = self.rng.choice(list(scope))
        if whole and scope[alias] not in RELATIONS and self.maybe(0.2):
            return {"alias": alias}, "entity"
        name, kind = self.rng.choice(list(PROPERTIES[scope[alias]].items()))
        value, kind = {"alias": alias, "property": name}, kind.replace("uri", "string")
        functions = {"string": ["lower", "size", "number"], "date": ["year"], "datetime": ["year"]}
        if (choices := ["size"] if "*" in kind else functions.get(kind)) and self.maybe(0.25):
            function = self.rng.choice(choices)
            return value | {"apply": function}, {"lower": "string", "number": "float"}.get(function, "integer")
        if kind in ("integer", "float") and self.maybe(0.4):
            other, its = self.value(scope)
            op = self.rng.choice(["plus", "minus", "times", "over"])
            operand = {"other": other} if its == kind else {"value": self.rng.choice([0, 2, -4])}
            return value | {"math": {"op": op, **operand}}, "float" if op == "over" else kind
        return value, kind

    def aggregate(self, scope):
        value, kind = self.value(scope, whole=True)
        if "*" in kind:
            value, kind = {"alias": value["alias"]}, "fact"
        choices = {"count": "integer"}
        choices |= {"collect": f"{kind}*"} if kind != "fact" and not (self.plain and kind == "entity") else {}
        choices |= {"min": kind, "max": kind} if kind in _VALUES and kind != "boolean" else {}
        choices |= {"sum": kind, "avg": "float"} if kind in ("integer", "float") else {}
        name = self.rng.choice(list(choices))
        return value | {"aggregate": name, "distinct": self.maybe(0.3)}, choices[name]

    def condition(self, scope, sure, depth=0):
        kind = (
            self.rng.choice(["and", "or", "or", "not", "not", "exists", "pair"])
            if depth < 2 and self.maybe(0.6)
            else ""
        )
        if kind in ("and", "or"):
            return {kind: [self.condition(scope, sure, depth + 1) for _ in range(2)]}
        if kind in ("not", "exists"):
            return {kind: self.condition(scope, sure, depth + 1) if kind == "not" else self.part({}, sure, depth + 1)}
        value, datatype = self.value(scope, whole=kind == "pair")
        for other, its in [self.value(scope, whole=True) for _ in range(9 * (kind == "pair"))]:
            if its == datatype.rstrip("*"):
                return value | {
                    "op": self.rng.choice(_ORDER[: 2 if its in ("entity", "boolean") else 6]),
                    "other": other,
                }
        return self.comparison(value, datatype.rstrip("*"))

    def comparison(self, value, kind):
        ops = {"string": [*_ORDER, "contains", "starts_with", "ends_with"], "boolean": ["eq", "neq"], "entity": []}
        op = self.rng.choice([*ops.get(kind, _ORDER), "is_null", "not_null"])
        if op.endswith("null"):
            return value | {"op": op}
        values = self.rng.sample(_VALUES[kind], 2)
        return value | {"op": op, "value": values if op == "in" else values[0]}
