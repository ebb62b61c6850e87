"""A pattern's types and facts in SPARQL."""

from itertools import combinations, pairwise

from ontokeep.model.ontology import ROOT
from ontokeep.query.intent.plan import Link, Match, Period, refusal
from ontokeep.query.intent.sparql_values import Values, literal
from ontokeep.query.sparql.terms import PREFIXES, Terms, written

_LONGEST_PATH, _LONGEST_CHAIN = 20, 6


class Links:
    def __init__(self, terms: Terms, values: Values, at: Period | None) -> None:
        self._terms, self._values, self._at, self._published = terms, values, at, terms.catalog.published

    def lines(self, match: Match) -> list[str]:
        singles = combinations((link for link in match.links if link.single), 2)
        return [
            *(self._typed(f"?{variable}", name) for variable, name in match.types),
            *map(self._link, match.links),
            *(f"FILTER({self._different(one, other)})" for one, other in singles if one.relation == other.relation),
        ]

    def variables(self, match: Match) -> list[str]:
        """In plain RDF a fact has no variable."""
        facts = () if self._published else [link.variable for link in match.links]
        return [f"?{variable}" for variable in match.variables if variable not in facts]

    def repeat(self, match: Match) -> bool:
        """Whether one match can come more than once."""
        return not all(
            link.single and (self._published or (link.directed and not link.subrelations)) for link in match.links
        )

    def _typed(self, node: str, name: str) -> str:
        """A published entity has its ancestors' types too. In any other graph it may have only its own."""
        below = [name] if self._published else sorted(self._terms.catalog.taxonomy.subtree(name))
        types = [written(self._terms.class_iris[one], PREFIXES) for one in below]
        if len(types) == 1 and (self._published or name != ROOT):
            return f"{node} a {types[0]} ."
        one = self._values.new("type")
        among = "" if name == ROOT else f"VALUES {one} {{ {' '.join(types)} }} "
        return f"{{ SELECT DISTINCT {node} WHERE {{ {among}{node} a {one} }} }}"

    def _link(self, link: Link) -> str:
        tail, head = f"?{link.tail}", f"?{link.head}"
        relation = [written(self._terms.relation_iris[name], PREFIXES) for name in (link.relation, *link.subrelations)]
        if link.single and self._published:
            return self._fact(f"?{link.variable}", tail, relation, head, link.directed)
        if link.least <= 1 and not self._at and (link.most or 0) <= _LONGEST_PATH:
            # A published fact has a triple for each relation that it implies.
            ways = relation[:1] if self._published else relation
            ways = ways if link.directed else [*ways, *(f"^{way}" for way in ways)]
            hop = ways[0] if len(ways) == 1 else f"({'|'.join(ways)})"
            bounded = "/".join([hop] * link.least + [f"{hop}?"] * ((link.most or 0) - link.least))
            return f"{tail} {bounded if link.most else hop + '*+'[link.least]} {head} ."
        if link.most is None or link.most > _LONGEST_CHAIN or not self._published:
            remedy = f"Give a max_hops of at most {_LONGEST_CHAIN} on a store's graph, or use Cypher."
            raise refusal(link.relation, "SPARQL's paths can neither count hops nor look at a past moment", remedy)
        return " UNION ".join(f"{{ {self._chain(link, relation, n)} }}" for n in range(link.least, link.most + 1))

    def _chain(self, link: Link, relation: list[str], length: int) -> str:
        if not length:
            return f"?{link.tail} a owl:Thing . ?{link.head} a owl:Thing FILTER(?{link.tail} = ?{link.head})"
        nodes = [f"?{link.tail}", *(self._values.new("n") for _ in range(length - 1)), f"?{link.head}"]
        facts = {self._values.new("f"): ends for ends in pairwise(nodes)}
        hops = [self._fact(fact, tail, relation, head, link.directed) for fact, (tail, head) in facts.items()]
        return " ".join([*hops, *(f"FILTER({one} != {other})" for one, other in combinations(facts, 2))])

    def _fact(self, fact: str, tail: str, relation: list[str], head: str, directed: bool) -> str:
        """A statement and not a triple: two facts may join the same ends, and only statements have a history."""
        ends = f"{fact} rdf:subject {tail} ; rdf:object {head} ."
        if not directed:
            ends = f"{{ {ends} }} UNION {{ {fact} rdf:subject {head} ; rdf:object {tail} FILTER({tail} != {head}) }}"
        time = self._values.new("t")
        absent = (
            f" FILTER NOT EXISTS {{ {fact} {bound} {time} FILTER({time} {test}) }}" for bound, test in self._outside()
        )
        if len(relation) > 1:
            among = self._values.new("p")
            return f"{ends} {fact} rdf:predicate {among} . VALUES {among} {{ {' '.join(relation)} }}{''.join(absent)}"
        return f"{ends} {fact} rdf:predicate {relation[0]} .{''.join(absent)}"

    def _outside(self) -> list[tuple[str, str]]:
        """How the bounds of a fact put it outside the time that is asked for."""
        if self._at is None:
            return [("ok:validFrom", "> NOW()"), ("ok:validTo", "<= NOW()")]
        tests = (("ok:validFrom", ">=", self._at.end), ("ok:validTo", "<=", self._at.start))
        return [(bound, f"{op} {literal(limit, 'datetime')}") for bound, op, limit in tests if limit]

    def _different(self, one: Link, other: Link) -> str:
        if self._published:
            return f"?{one.variable} != ?{other.variable}"
        ways = [(other.tail, other.head), *[(other.head, other.tail)] * (not (one.directed and other.directed))]
        return " && ".join(f"(?{one.tail} != ?{tail} || ?{one.head} != ?{head})" for tail, head in ways)
