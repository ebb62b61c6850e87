"""How long a conversion takes beside rdflib's parse of the same file, and how it grows with the number of classes.

    python benchmarks/schemas.py FOLDER

FOLDER holds, at any depth, a schema.org release such as `schemaorg-current-https.jsonld`, from
https://github.com/schemaorg/schemaorg (CC BY-SA 3.0). Times are CPU seconds, the best of several alternating runs.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rdflib

from ontokeep.converters import read_schema, read_schema_text, write_schema

MOST_TIMES_THE_PARSE, MOST_FOR_TEN_TIMES = 1.5, 12


def best_times(runs: int, *jobs: Callable[[], object]) -> list[float]:
    def timed(job: Callable[[], object]) -> float:
        gc.collect()
        start = time.process_time()
        job()
        return time.process_time() - start

    return [min(times) for times in zip(*([timed(job) for job in jobs] for _ in range(runs)), strict=True)]


def synthetic(classes: int) -> str:
    """An ontology in which each class has a label, a parent, a relation and a property."""
    prefixes = {"": "http://example.org/o#", "owl": rdflib.OWL, "rdfs": rdflib.RDFS, "xsd": rdflib.XSD}
    return "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items()) + "".join(
        f':C{n} a owl:Class ; rdfs:label "class {n}"@en ; rdfs:subClassOf :C{n // 4} .\n'
        f":r{n} a owl:ObjectProperty ; rdfs:domain :C{n} ; rdfs:range :C{n // 2} .\n"
        f":p{n} a owl:DatatypeProperty ; rdfs:domain :C{n} ; rdfs:range xsd:string .\n"
        for n in range(1, classes + 1)
    )


def convert_text(text: str) -> None:
    write_schema(read_schema_text(text).ontology, "com")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--classes", type=int, default=500, help="the smaller of the two synthetic sizes")
    options = parser.parse_args()
    release = next(iter(sorted(options.folder.rglob("schemaorg*.jsonld"))), None)
    if release is None:
        parser.error(f"{options.folder} holds no schemaorg*.jsonld")

    parsing, converting = best_times(
        options.runs, lambda: rdflib.Graph().parse(release), lambda: write_schema(read_schema(release).ontology, "com")
    )
    print(f"{release.name}: rdflib parses in {parsing:.2f} s, Ontokeep converts in {converting:.2f} s")
    print(f"  {converting / parsing:.2f} times the parse (at most {MOST_TIMES_THE_PARSE})")

    sizes = (options.classes, 10 * options.classes)
    small, large = best_times(options.runs, *(partial(convert_text, synthetic(size)) for size in sizes))
    print(f"{sizes[0]:,} classes convert in {small:.2f} s, {sizes[1]:,} in {large:.2f} s")
    print(f"  {large / small:.1f} times as long (at most {MOST_FOR_TEN_TIMES})")
    return int(converting > MOST_TIMES_THE_PARSE * parsing or large > MOST_FOR_TEN_TIMES * small)


if __name__ == "__main__":
    sys.exit(main())
