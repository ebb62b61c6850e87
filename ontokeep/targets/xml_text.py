"""Any text, as XML can hold it."""

from xml.sax.saxutils import escape, quoteattr

# XML 1.0 cannot hold these even as references, so they become their pictures, such as ␀.
_UNWRITABLE = {code: 0x2400 + code for code in range(0x20) if code not in (9, 10, 13)} | {
    0xFFFE: 0xFFFD,
    0xFFFF: 0xFFFD,
}


def attribute(text: str) -> str:
    """With its quotes."""
    return quoteattr(text.translate(_UNWRITABLE))


def content(text: str) -> str:
    return escape(text.translate(_UNWRITABLE), {"\r": "&#13;"})
