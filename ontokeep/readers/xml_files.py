"""XML, with no entity expanded and nothing outside the file opened."""

import re
from typing import Any
from xml.sax import ContentHandler, SAXParseException

from defusedxml import DefusedXmlException, sax

from ontokeep.readers.files import DEEPEST_NESTING, InputFile

_PROLOG = re.compile(r"<\?.*?\?>|<!--.*?-->", re.DOTALL)
_FIRST_TAG = re.compile(r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?([\w.-]+)(?:[\s>\[]|/>|$)")
_ENDED_EARLY = ("no element found", "unclosed token", "partial character", "unclosed CDATA section")


def root_tag(file: InputFile) -> str:
    """The local name of the root element; empty if the file is not XML."""
    head = file.head().lstrip()
    found = head.startswith("<") and _FIRST_TAG.match(_PROLOG.sub("", head).lstrip())
    return found[1] if found else ""


class Walker(ContentHandler):
    """Walks a file within the limits. A subclass listens to `opened`, `closed` and `characters`."""

    def __init__(self, file: InputFile) -> None:
        super().__init__()
        self.file = file
        self._depth = 0
        self._position: Any = None

    def walk(self) -> None:
        try:
            with self.file.path.open("rb") as stream:
                sax.parse(stream, self)
        except DefusedXmlException:
            cause = "the file declares XML entities or an outside DTD, which are never expanded"
            raise self.file.error(cause, self.line, "Write it without a DOCTYPE.") from None
        except SAXParseException as error:
            if error.getMessage() in _ENDED_EARLY:
                raise self.file.cut_off(error.getLineNumber()) from None
            raise self.file.error(f"not valid XML: {error.getMessage()}", error.getLineNumber()) from None
        except (LookupError, ValueError) as error:
            raise self.file.error(f"not readable as XML: {error}", remedy="Save it as UTF-8.") from None

    @property
    def line(self) -> int:
        return int(self._position.getLineNumber())

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        """An element begins."""

    def closed(self, tag: str) -> None:
        """An element ends."""

    def setDocumentLocator(self, locator: Any) -> None:
        self._position = locator

    def startElement(self, name: str, attrs: Any) -> None:
        self._depth += 1
        if self._depth > DEEPEST_NESTING:
            raise self.file.too_deep(self.line)
        self.opened(name.rpartition(":")[2], dict(attrs))

    def endElement(self, name: str) -> None:
        self._depth -= 1
        self.closed(name.rpartition(":")[2])
