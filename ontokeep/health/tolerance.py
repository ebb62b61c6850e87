"""What the gate lets pass: the offenders that a waiver covers, and those that a baseline already had."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
from xxhash import xxh3_64_hexdigest

from ontokeep.health.check import Offender
from ontokeep.model.errors import InputError
from ontokeep.model.gate_settings import Waiver
from ontokeep.model.phrasing import plural
from ontokeep.model.runs import HealthReport
from ontokeep.model.taxonomy import Taxonomy

_MAKE_ONE = "Make one with `ontokeep health --report FILE.json` or `ontokeep audit PATH --report FILE.json`."


def read_baseline(file: Path) -> HealthReport:
    try:
        report = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=HealthReport)
    except OSError as error:
        raise InputError(str(error.strerror), file=file, remedy=_MAKE_ONE) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"this is not a report in JSON: {error}", file=file, remedy=_MAKE_ONE) from None
    if any(check.offenders and not check.fingerprints for check in report.checks):
        raise InputError("this report has no fingerprints of its offenders", file=file, remedy=_MAKE_ONE)
    return report


def waive(
    offenders: list[Offender], waivers: Iterable[Waiver], taxonomy: Taxonomy
) -> tuple[list[Offender], tuple[str, ...]]:
    """The offenders that no waiver covers, and a line for each waiver that covers some."""
    notes = []
    for waiver in waivers:
        either = "|".join(map(re.escape, (waiver.offender, _as_named_now(waiver.offender, taxonomy))))
        words = re.compile(rf"(?<!\w)({either})(?!\w)" if waiver.offender else "")
        left = [offender for offender in offenders if not words.search(offender.line)]
        if covered := len(offenders) - len(left):
            notes.append(f"{plural(covered, 'offender')} waived until {waiver.until}: {waiver.reason}")
        offenders = left
    return offenders, tuple(notes)


def _as_named_now(text: str, taxonomy: Taxonomy) -> str:
    """The text with each former name of a type, relation or property replaced by its present one."""
    owners = (*taxonomy.types.values(), *taxonomy.relations.values())
    elements = [one for owner in owners for one in (owner, *owner.properties)]
    now = {alias: one.name for one in elements for alias in one.aliases} | {one.name: one.name for one in elements}
    return now.get(text) or re.sub(r"\w+", lambda word: now.get(word[0], word[0]), text)


def fingerprints(offenders: Iterable[Offender]) -> dict[str, float]:
    """Namesakes share a fingerprint and add up under it, so that one more of them is still a change."""
    sizes: dict[str, float] = defaultdict(int)
    for offender in offenders:
        for identity in offender.identities:
            sizes[_fingerprint(identity)] += offender.size
    return dict(sorted(sizes.items()))


def worse(offenders: Sequence[Offender], now: Mapping[str, float], then: Mapping[str, float]) -> list[Offender]:
    """The offenders that the baseline knows by none of their identities, or knows as smaller."""

    def is_worse(offender: Offender) -> bool:
        known = [key for key in map(_fingerprint, offender.identities) if key in then]
        return not known or any(now[key] > then[key] for key in known)

    return list(filter(is_worse, offenders))


def _fingerprint(identity: str) -> str:
    return xxh3_64_hexdigest(identity.encode("utf-8", "surrogatepass"))
