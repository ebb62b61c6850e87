"""The signatures of Cypher's own functions, and of the procedures that only read."""

from dataclasses import dataclass

from ontokeep.query.cypher.values import Kinds, kinds

_CLOCKS = {"date": "DATE", "datetime": "DATETIME", "localdatetime": "DATETIME", "time": "TIME", "localtime": "TIME"}

# A parameter with `?` may be left out, and one with `*` repeated. The result SAME is the first argument's type, ITEM
# that of its items, ITEMS a list of it, and EITHER that of any argument.
_CYPHER_5 = {
    "NUMBER > SAME": "abs",
    "NUMBER > FLOAT": "acos asin atan ceil cos cot degrees exp floor haversin log log10 radians sin sqrt tan",
    "NUMBER NUMBER > FLOAT": "atan2",
    "NUMBER NUMBER? STRING? > FLOAT": "round",
    "NUMBER > INTEGER": "sign",
    "NUMBER > BOOLEAN": "isNaN",
    "> FLOAT": "e pi rand",
    "> INTEGER": "linenumber",
    "> ANY": "timestamp",
    "> STRING": "randomUUID file",
    "STRING > STRING": "lower upper toLower toUpper",
    "STRING STRING? > STRING": "btrim ltrim rtrim trim normalize",
    "STRING > INTEGER": "char_length character_length",
    "STRING INTEGER > STRING": "left right",
    "STRING INTEGER INTEGER? > STRING": "substring",
    "STRING STRING STRING > STRING": "replace",
    "STRING STRING|LIST > LIST<STRING>": "split",
    "STRING|LIST > INTEGER": "size",
    "STRING|LIST > SAME": "reverse",
    "STRING|LIST|MAP|ENTITY > BOOLEAN": "isEmpty",
    "LIST > ITEM": "head last",
    "LIST > SAME": "tail",
    "INTEGER INTEGER INTEGER? > LIST<INTEGER>": "range",
    "ANY ANY* > EITHER": "coalesce",
    "ANY ANY > SAME": "nullIf",
    "ANY > BOOLEAN": "exists toBooleanOrNull",
    "ANY > STRING": "toStringOrNull valueType",
    "ANY > INTEGER": "toIntegerOrNull",
    "ANY > FLOAT": "toFloatOrNull",
    "SIMPLE > STRING": "toString",
    "BOOLEAN|STRING|INTEGER > BOOLEAN": "toBoolean",
    "BOOLEAN|STRING|NUMBER > INTEGER": "toInteger",
    "STRING|NUMBER > FLOAT": "toFloat",
    **{f"LIST > LIST<{kind.upper()}>": f"to{kind}List" for kind in ("Boolean", "Float", "Integer", "String")},
    "ENTITY > STRING": "elementId",
    "ENTITY > INTEGER": "id",
    "ENTITY|MAP > LIST<STRING>": "keys",
    "ENTITY|MAP > MAP": "properties",
    "NODE > LIST<STRING>": "labels",
    "RELATIONSHIP > STRING": "type",
    "RELATIONSHIP > NODE": "startNode endNode",
    "PATH > INTEGER": "length",
    "PATH > LIST<NODE>": "nodes",
    "PATH > LIST<RELATIONSHIP>": "relationships",
    "ENTITY|MAP > POINT": "point",
    "POINT POINT > FLOAT": "point.distance",
    "POINT POINT POINT > BOOLEAN": "point.withinBBox",
    "LIST LIST > FLOAT": "vector.similarity.cosine vector.similarity.euclidean",
    "ANY > DURATION": "duration",
    "ANY ANY > DURATION": "duration.between duration.inDays duration.inMonths duration.inSeconds",
    "NUMBER NUMBER > DATETIME": "datetime.fromEpoch",
    "NUMBER > DATETIME": "datetime.fromEpochMillis",
}
_AGGREGATES_5 = {
    "> INTEGER": "count(*)",
    "ANY > INTEGER": "count",
    "ANY > ITEMS": "collect",
    "ANY > SAME": "min max",
    "NUMBER|DURATION > NUMBER|DURATION": "avg sum",
    "NUMBER > FLOAT": "stDev stDevP",
    "NUMBER NUMBER > NUMBER": "percentileCont percentileDisc",
}
_CYPHER_25 = {
    "NUMBER > FLOAT": "ceiling ln cosh coth sinh tanh",
    "ANY > STRING": "toString",
    "STRING STRING STRING INTEGER? > STRING": "replace",
    "STRING STRING > INTEGER": "string.indexOf",
    "LIST STRING > STRING": "string.join",
    "STRING STRING STRING > STRING": "string.regexReplace",
    "LIST > SAME": "coll.distinct coll.sort",
    "LIST > ITEM": "coll.max coll.min",
    "LIST INTEGER? > LIST": "coll.flatten",
    "LIST ANY > INTEGER": "coll.indexOf",
    "LIST INTEGER ANY > LIST": "coll.insert",
    "LIST INTEGER > SAME": "coll.remove",
    "LIST|MAP|PATH > INTEGER": "cardinality",
    "PATH > INTEGER": "path_length",
    "ENTITY STRING > BOOLEAN": "property_exists",
    "INSTANT|DURATION STRING? > STRING": "format",
    "ANY? STRING? > DATE": "date",
    "ANY? STRING? > TIME": "time localtime local_time zoned_time",
    "ANY? STRING? > DATETIME": "datetime localdatetime local_datetime zoned_datetime",
    "ANY STRING? > DURATION": "duration",
    "ANY ANY > DURATION": "duration_between",
    "STRING|LIST INTEGER STRING > ANY": "vector",
    "ANY > INTEGER": "vector_dimension_count uuid.mostSignificantBits uuid.leastSignificantBits",
    "ANY ANY STRING > FLOAT": "vector_distance",
    "ANY STRING > FLOAT": "vector_norm",
    "ANY? ANY? > ANY": "uuid",
}
_AGGREGATES_25 = {
    "ANY > ITEMS": "collect_list",
    "NUMBER > FLOAT": "stdev_samp stdev_pop",
    "NUMBER NUMBER > NUMBER": "percentile_cont percentile_disc",
}

RENAMED = {"toint": "toInteger", "rels": "relationships", "distance": "point.distance"}
"""Functions of older versions that live on under another name."""
INSTEAD = {
    "len": "size", "strlen": "size", "concat": "+", "now": "datetime", "year": ".year", "month": ".month",
    "day": ".day", "datediff": "duration.between", "average": "avg", "mean": "avg", "ifnull": "coalesce",
    "substr": "substring", "median": "percentileCont", "stddev": "stDev", "pow": "^", "power": "^",
}  # fmt: skip
"""What does the work of other languages' functions."""

PROCEDURE_COLUMNS = {
    "db.labels": {"label": "STRING"},
    "db.relationshiptypes": {"relationshipType": "STRING"},
    "db.propertykeys": {"propertyKey": "STRING"},
    "db.schema.visualization": {"nodes": "LIST", "relationships": "LIST"},
    **{
        f"db.index.{index}.query{column}s": {column: column.upper(), "score": "FLOAT"}
        for index in ("fulltext", "vector")
        for column in ("node", "relationship")
    },
}


@dataclass(frozen=True, slots=True)
class Signature:
    name: str
    parameters: tuple[Kinds, ...]
    least: int
    most: int | None
    result: str
    aggregates: bool

    def parameter(self, at: int) -> Kinds:
        return self.parameters[min(at, len(self.parameters) - 1)]

    def takes(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)

    def accepts(self, arguments: list[Kinds]) -> bool:
        return self.takes(len(arguments)) and all(given & self.parameter(at) for at, given in enumerate(arguments))


def _signatures(table: dict[str, str], *, aggregates: bool = False) -> dict[str, Signature]:
    found: dict[str, Signature] = {}
    for written, names in table.items():
        *parameters, _, result = written.split()
        least = sum(parameter[-1] not in "?*" for parameter in parameters)
        most = None if "*" in written else len(parameters)
        taken = tuple(kinds(parameter.rstrip("?*")) for parameter in parameters)
        found |= {name.lower(): Signature(name, taken, least, most, result, aggregates) for name in names.split()}
    return found


FUNCTIONS_5 = _signatures(_CYPHER_5) | _signatures(_AGGREGATES_5, aggregates=True)
for _clock, _kind in _CLOCKS.items():
    FUNCTIONS_5 |= _signatures(
        {
            f"ANY? > {_kind}": f"{_clock} {_clock}.realtime {_clock}.statement {_clock}.transaction",
            f"STRING ANY? MAP|ENTITY? > {_kind}": f"{_clock}.truncate",
        }
    )
FUNCTIONS_25 = FUNCTIONS_5 | _signatures(_CYPHER_25) | _signatures(_AGGREGATES_25, aggregates=True)
NAMESPACES = frozenset(name.partition(".")[0] for name in FUNCTIONS_25 if "." in name)


def is_aggregate(function: str) -> bool:
    signature = FUNCTIONS_25.get(function)
    return signature.aggregates if signature else function.startswith("apoc.agg.")
