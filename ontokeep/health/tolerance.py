"""What the gate lets pass: the offenders that a waiver covers, and those that a baseline already had."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
from xxhash import xxh3_64_hexdigest

from ontokeep.health.check import Offender, counted
from ontokeep.model.errors import InputError
from ontokeep.model.gate_settings import Waiver
from ontokeep.model.runs import HealthReport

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


def waive(offenders: list[Offender], waivers: Iterable[Waiver]) -> tuple[list[Offender], tuple[str, ...]]:
    """The offenders that no waiver covers, and a line for each waiver that covers some."""
    notes = []
    for waiver in waivers:
        words = re.compile(rf"(?<!\w){re.escape(waiver.offender)}(?!\w)" if waiver.offender else "")
        left = [offender for offender in offenders if not words.search(offender.line)]
        if covered := len(offenders) - len(left):
            notes.append(f"{counted(covered, 'offender')} waived until {waiver.until}: {waiver.reason}")
        offenders = left
    return offenders, tuple(notes)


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
