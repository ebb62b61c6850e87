"""The names that schema languages give to datatypes, and the COM's datatype for each."""

import re
from collections.abc import Iterable

from ontokeep.model.ontology import Datatype

FOREIGN_DATATYPE = "its datatype is not one of the COM's, so any value is allowed"
SEVERAL_DATATYPES = "it has several datatypes, so any value is allowed"

_SPELLINGS: dict[Datatype, str] = {
    "string": """string str text char character varchar varchar2 nchar nvarchar nvarchar2 ntext tinytext mediumtext
        longtext clob nclob citext bpchar name sysname uuid uniqueidentifier id langstring plainliteral token language
        normalizedstring ncname nmtoken curie html xml xmlliteral enum set inet cidr macaddr gyearmonth gmonthday
        gmonth gday objectidentifier nodeidentifier jsonpointer jsonpath sparqlpath""",
    "integer": """integer int long short byte bigint smallint tinyint mediumint int2 int4 int8 int16 int32 int64 serial
        bigserial smallserial serial4 serial8 year gyear nonnegativeinteger positiveinteger negativeinteger
        nonpositiveinteger unsignedint unsignedlong unsignedshort unsignedbyte""",
    "float": """float double decimal dec number numeric real rational money smallmoney float4 float8 float32 float64
        binaryfloat binarydouble bigdecimal""",
    "boolean": "boolean bool bit",
    "date": "date localdate",
    "datetime": """datetime localdatetime zoneddatetime datetimestamp timestamp timestamptz datetime2 smalldatetime
        datetimeoffset dateordatetime""",
    "time": "time localtime zonedtime timetz",
    "duration": "duration interval daytimeduration yearmonthduration",
    "point": "point cartesianpoint",
    "uri": "uri url iri anyuri uriorcurie urireference",
    "any": "any literal",
}
_DATATYPES = {spelling: datatype for datatype, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def datatype_named(name: str) -> Datatype | None:
    """The datatype that a name such as `DATE_TIME`, `varchar` or `anyURI` stands for."""
    return _DATATYPES.get(re.sub(r"[\s_-]", "", name).lower())


def common_datatype(datatypes: Iterable[str]) -> str | None:
    """The one datatype that holds them all, or None when only `any` does."""
    found = set(datatypes)
    for wide, narrow in (("float", "integer"), ("string", "uri")):
        if wide in found:
            found.discard(narrow)
    return None if len(found) > 1 else next(iter(found), "any")


def cypher_type(text: str) -> tuple[Datatype | None, bool]:
    """The datatype, and whether it is a list, of `STRING`, `LIST<INTEGER NOT NULL>`, `StringArray` or `list[str]`."""
    bare, lists = re.subn(r"(?i)^\s*(list|array|vector)( of)?|array\s*$|\[\]", "", text)
    bare = re.sub(r"(?i)not null|[<>\[\]!?]", "", bare).strip()
    return (datatype_named(bare) if bare else "any"), lists > 0
