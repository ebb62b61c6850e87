"""Tells a type whose instances are values, such as prices or links, from a type of things."""

import re
from collections import Counter
from collections.abc import Sequence

from ontokeep.model import names

VALUE_NOUNS = frozenset(
    names.noun_key(noun)
    for noun in re.findall(
        r"\w+",
        """price cost fee amount salary revenue discount money currency percent percentage rate ratio rating score rank
        quantity count number total cardinal ordinal pages age size length width height weight duration distance
        temperature dose dosage measurement value url uri link email phone telephone isbn issn doi zip postcode
        date time datetime timestamp year month day period""",
    )
)
# These go by their address, and are things all the same.
_ADDRESSED = frozenset(
    names.noun_key(noun)
    for noun in ("website", "site", "webpage", "page", "document", "source", "repository", "endpoint", "account")
)
_LEAST_WITH_THE_NAME, _LEAST_WITHOUT = 0.5, 0.8

_NUMBER = r"[-+~≈<>]?\d[\d.,\s]*"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_CURRENCY = r"([$€£¥₫₹₩₽]|usd|eur|gbp|jpy|cny|inr|vnd|chf|brl|dollars?|euros?)"
_SCALE = r"(k|m|bn?|thousand|million|billion)?"
_SURE = {
    "links": r"(https?://|www\.)\S+",
    "email addresses": r"[^\s@]+@[^\s@]+\.\w+",
    "amounts of money": rf"{_CURRENCY} ?{_NUMBER}{_SCALE}|{_NUMBER}{_SCALE} ?{_CURRENCY}",
    "percentages": rf"{_NUMBER}(%|percent)",
    "dates": rf"\d{{4}}-\d\d(-\d\d([t ][\d:.+z-]+)?)?|\d\d?[./]\d\d?[./]\d{{4}}"
    rf"|(\d\d?(st|nd|rd|th)? )?{_MONTH}( \d\d?(st|nd|rd|th)?)?,? \d{{4}}",
    "measurements": rf"{_NUMBER}(°[cf]?|[kmµ]?g|[kcm]m|ml|lbs?|oz|[kmgt]b|[kmg]?hz)",
}
# An order or a room may be named by a number alone, so these count only where the type's name agrees.
_LIKELY = {"numbers": r"(isbn\S* )?[-+~(]?\d[\d.,:/()\s–-]*x?(\s?[^\W\d]+){0,2}( \(.*\))?"}


def looks_like_value(name: str, instances: Sequence[str]) -> str | None:
    """Why the type is likely a property of other things, or None. A name alone is never enough."""
    words = " ".join(names.words(name)).casefold().partition(" of ")[0].split()
    if not instances or not words:
        return None
    keys = [names.noun_key(word) for word in words]
    # The noun comes first in `YearPublished`, and in `ISBN-13`.
    named = _ends_in_a_value_noun(keys[-1]) or (keys[0] in VALUE_NOUNS and _is_postfix(words[-1]))
    if not named and keys[-1] in _ADDRESSED:
        return None
    patterns = _SURE | _LIKELY if named else _SURE
    shapes = [shape for instance in instances if (shape := _shape(instance, patterns))]
    if len(shapes) < len(instances) * (_LEAST_WITH_THE_NAME if named else _LEAST_WITHOUT):
        return None
    return f"its instances are {Counter(shapes).most_common(1)[0][0]}"


def _ends_in_a_value_noun(key: str) -> bool:
    """`SOLDQUANTITY` does. A short noun proves nothing: `account` is no count."""
    return key in VALUE_NOUNS or any(len(noun) > 5 and key.endswith(noun) for noun in VALUE_NOUNS)


def _is_postfix(word: str) -> bool:
    return word.isdigit() or word.endswith("ed") or word in ("sold", "paid", "born", "built")


def _shape(instance: str, patterns: dict[str, str]) -> str | None:
    text = instance.strip(" \"'")[:200].casefold()
    return next((shape for shape, pattern in patterns.items() if re.fullmatch(pattern, text)), None)
