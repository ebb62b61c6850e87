"""What the user's own SHACL says."""

from ontokeep.health.check import Offender, Subject, check, identities
from ontokeep.model.phrasing import one_line


@check(
    "shape-violations",
    "contract",
    problem="Entities break a SHACL shape of `gate.shapes`.",
    remedy="Correct the data at its source, or give the shape `sh:severity sh:Warning`.",
)
def shape_violations(subject: Subject) -> list[Offender] | None:
    return _offenders(subject, failing=True)


@check(
    "shape-warnings",
    "mess",
    problem="Entities break a SHACL shape that only warns, or a shape cannot judge anything.",
    remedy="Correct the data at its source, or the shape.",
)
def shape_warnings(subject: Subject) -> list[Offender] | None:
    return _offenders(subject, failing=False)


def _offenders(subject: Subject, failing: bool) -> list[Offender] | None:
    if subject.shapes is None or subject.store is None:
        return None
    results = [one for one in subject.shapes() if one.fails == failing]
    rows, found = subject.store.entities.get({one.entity for one in results}), []
    for one in results:
        line = f"{one.rule}: {one_line(one.message, 200)}"
        if entity := rows.get(one.entity):
            keys = tuple(f"{key} {one.rule}" for key in identities(entity))
            found.append(Offender(f"{subject.named(entity)}: {line}", keys))
        else:
            found.append(Offender(line, (line,)))
    return sorted(found)
