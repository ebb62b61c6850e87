"""Finds the DDL in a dump, among its data, its routines and its client's commands, and cuts it into words.

sqlglot's parser turns down much of what dump tools write, such as storage clauses and `ADD (CONSTRAINT ...)`, and
then yields nothing of the statement. So its tokenizer reads the statements, and its parser only their expressions.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import sqlglot
from sqlglot.errors import TokenError
from sqlglot.tokenizer_core import TokenType

from ontokeep.converters.source import Source
from ontokeep.model.errors import InputError

# SQLite's tokenizer takes all three ways to quote a name, so it serves SQL Server and Oracle too.
_DIALECTS = {
    "sqlite": r"^PRAGMA\b|^GO[ \t]*$|\bTABLE\s+\[",
    "mysql": r"\bENGINE\s*=\s*\w|\bAUTO_INCREMENT\b|/\*!\d|^-- (MySQL|MariaDB) dump|^DELIMITER\b",
    "postgres": r"^-- PostgreSQL|[\w')]::\w|\bARRAY\[|\$\w*\$\s",
}
_WAY_BACK = re.compile(r"(?im)^--\s*(\+goose down|\+migrate down|migrate:down)\b")
_ROUTINES = ("procedure", "proc", "function", "trigger", "package", "event")
_STARTS = r"CREATE|ALTER\s+(?:TABLE|TYPE)|DROP\s+TABLE|COMMENT\s+ON|sp_addextendedproperty"
_OF_INTEREST = re.compile(
    r"(?i)CREATE\s+(OR\s+REPLACE\s+)?((GLOBAL|LOCAL|TEMP\w*|UNLOGGED|VIRTUAL|FOREIGN|EXTERNAL|UNIQUE|\w*CLUSTERED)\s+)*"
    r"(TABLE|INDEX|DOMAIN|TYPE(?!\s+BODY))\b|(?!CREATE)"
)
_OTHER_OBJECT = re.compile(
    r"(?is)\b(VIEW|PROCEDURE|PROC|FUNCTION|TRIGGER|PACKAGE|AGGREGATE|RULE|POLICY|EVENT|SYNONYM|INDEX)\s+"
    r"(?:IF\s+NOT\s+EXISTS\s+|BODY\s+)?([^\s(;]+)"
)
_STRINGS = (TokenType.STRING, TokenType.NATIONAL_STRING, TokenType.HEREDOC_STRING, TokenType.BYTE_STRING)


@dataclass
class Word:
    """A word, a quoted name, a string, or all that is between two brackets."""

    text: str
    keyword: str = ""
    """The text in capitals, unless it is quoted."""
    is_string: bool = False
    inside: list["Word"] | None = None


@dataclass
class Statement:
    source: Source
    line: int
    dialect: str
    words: list[Word] = field(default_factory=list)
    other: tuple[str, str] | None = None
    """The kind and name of a view, a routine or the like, whose text is not read."""

    def error(self, cause: str) -> InputError:
        return InputError(f"broken SQL: {cause}", file=self.source.name, line=self.line)


def statements(source: Source) -> Iterator[Statement]:
    text = "" if source.name.endswith((".down.sql", "/down.sql")) else _WAY_BACK.split(source.text)[0]
    dialect = next((name for name, sign in _DIALECTS.items() if re.search(sign, text, re.I | re.M)), "sqlite")
    outside, inside = _scanners(dialect)
    at, line, counted, delimiter = 0, 1, 0, ";"
    while found := outside.search(text, at):
        at = found.end()
        if found.lastgroup == "delimiter":
            delimiter = found["delimiter"]
        hidden = found.lastgroup == "comment" and found[0].startswith("/*!")  # mysqldump's views and triggers
        if found.lastgroup != "start" and not hidden:
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        statement = Statement(source, line, dialect)
        if not hidden and _OF_INTEREST.match(text, found.start()):
            sql, at = _rest_of_statement(text, at, inside)
            statement.words = _words(found[0] + sql, statement)
            yield statement
        elif other := _OTHER_OBJECT.search(found[0] if hidden else text[at : at + 200].partition(";")[0]):
            statement.other = other[1].lower(), other[2].rpartition(".")[2].strip('`"[]*/')
            if statement.other[0] in _ROUTINES and dialect != "postgres" and not hidden:
                at = _end_of_routine(text, at, delimiter)
            yield statement


def _end_of_routine(text: str, at: int, delimiter: str) -> int:
    """Past a routine's body, whose statements run only when it is called. Without a delimiter, it has no DDL."""
    ending = re.compile(r"(?im)^[ \t]*(GO|/)[ \t]*$" if delimiter == ";" else re.escape(delimiter))
    found = ending.search(text, at)
    return found.end() if found else at


def _scanners(dialect: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What to stop at between statements, and within one."""
    is_mysql = dialect == "mysql"
    comment = r"--[^\n]*|/\*.*?(?:\*/|\Z)" + (r"|\#[^\n]*" if is_mysql else r"|^[ \t]*\#[ \t\#][^\n]*")
    quoted = r"'(?:[^'\\]++|\\.)*+'" if is_mysql else r"\bE'(?:[^'\\]++|\\.)*+'|'[^']*+'"
    quoted += r"""|"[^"]*+"|`[^`]*+`"""
    if dialect == "postgres":
        quoted += r"|(?<!\w)(?P<tag>\$\w*\$).*?(?P=tag)"
    elif not is_mysql:
        quoted += r"|\[[^\]\n]*+\]"
    skipped = rf"(?P<comment>{comment})|{quoted}"
    client = r"^[ \t]*(?:(?:rem|remark|pro|prompt|accept|host)\b|\\)[^\n]*|^COPY\s[^;]*+(?<=stdin);.*?^\\\.$"
    client += r"|^[ \t]*DELIMITER[ \t]+(?P<delimiter>\S+)"
    client += r"|\b(?:GRANT|REVOKE)\s[\w\s,]*?\b(?:TO|FROM|ON)\b|\bSHOW\s+CREATE"
    ends = r";|^[ \t]*(?:GO|/)[ \t]*$"
    following = r"CREATE\s|(?:ALTER|DROP)\s+TABLE\s|INSERT\s+INTO\s|EXEC(?:UTE)?\s+\S*sp_"
    flags = re.IGNORECASE | re.MULTILINE | re.DOTALL
    return (
        re.compile(rf"{client}|{skipped}|(?P<start>\b(?:{_STARTS})\b)", flags),
        re.compile(rf"{skipped}|(?P<end>{ends}|^(?=[ \t]*(?:{following})))", flags),
    )


def _rest_of_statement(text: str, at: int, scanner: re.Pattern[str]) -> tuple[str, int]:
    """The statement without its comments, and where it ends."""
    pieces = []
    while (found := scanner.search(text, at)) and found.lastgroup != "end":
        pieces += [text[at : found.start()], " " if found.lastgroup == "comment" else found[0]]
        at = found.end()
    end = found.start() if found else len(text)
    return "".join(pieces) + text[at:end], end


def _words(sql: str, statement: Statement) -> list[Word]:
    try:
        tokens = sqlglot.tokenize(sql, read=statement.dialect)
    except TokenError:
        raise statement.error("a quote in this statement is never closed") from None
    levels: list[list[Word]] = [[]]
    opened = []
    for token in tokens:
        if token.token_type == TokenType.L_PAREN:
            levels.append([])
            opened.append(token.start)
        elif token.token_type == TokenType.R_PAREN:
            if not opened:
                raise statement.error("this statement has a `)` too many")
            inside = levels.pop()
            levels[-1].append(Word(sql[opened.pop() : token.end + 1], inside=inside))
        elif token.token_type in _STRINGS or token.token_type == TokenType.IDENTIFIER:
            levels[-1].append(Word(token.text, is_string=token.token_type in _STRINGS))
        else:
            levels[-1] += [Word(text, text.upper()) for text in sql[token.start : token.end + 1].split()]
    if opened:
        raise statement.error("a `(` in this statement is never closed")
    return levels[0]


class Cursor:
    """Walks the words of a statement or of one of its parts."""

    def __init__(self, words: list[Word]) -> None:
        self.words, self.at = words, 0

    def __bool__(self) -> bool:
        return self.at < len(self.words)

    def peek(self, ahead: int = 0) -> Word:
        return self.words[self.at + ahead] if self.at + ahead < len(self.words) else Word("")

    def next(self) -> Word:
        self.at += 1
        return self.peek(-1)

    def take(self, *phrases: str) -> bool:
        """Moves past one of the phrases, if one comes next."""
        for phrase in phrases:
            keywords = phrase.split()
            if all(self.peek(ahead).keyword == keyword for ahead, keyword in enumerate(keywords)):
                self.at += len(keywords)
                return True
        return False

    def seek(self, *phrases: str) -> bool:
        """Moves past the first of the phrases that is still to come, or stays."""
        start = self.at
        while self:
            if self.take(*phrases):
                return True
            self.at += 1
        self.at = start
        return False

    def path(self) -> list[str]:
        parts = [self.next().text]
        while self.take("."):
            parts.append("" if self.peek().keyword == "." else self.next().text)
        return parts

    def name(self) -> tuple[str, str]:
        *_, schema, name = "", *self.path()
        return schema, name

    def brackets(self) -> Word:
        """The next pair of brackets, however far ahead."""
        while self and self.peek().inside is None:
            self.at += 1
        return self.next()

    def parts(self) -> list["Cursor"]:
        """The rest, cut at its commas."""
        parts: list[list[Word]] = [[]]
        depth = 0
        for word in self.words[self.at :]:
            depth += (word.keyword == "[") - (word.keyword == "]")
            if word.keyword == "," and depth <= 0:
                parts.append([])
            else:
                parts[-1].append(word)
        return [Cursor(part) for part in parts if part]

    def listed(self) -> list["Cursor"]:
        """The parts of the next pair of brackets."""
        return Cursor(self.brackets().inside or []).parts()
