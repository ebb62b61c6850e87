"""The long lists that close some commands' `--help`."""

INGEST = """\
Folders are read recursively, without hidden files. Files that hold no graph are passed over with one warning, and a
broken graph file stops the run. The GraphRAG tables, neo4j-admin files or plain tables in one folder make one graph, as
does a folder of nodes with a folder of edges. A neo4j-admin file with no header takes that of the header file that is
as wide and whose name starts the same, as in movies-header.csv and movies-part1.csv.

In every format, quotes round a whole name or id are stripped. An end that an edge gives by name alone becomes one node.
Ids that change on every export are replaced with names, and namesakes get ids such as "Ida #2". A node with no name is
called by its type and a digest of its content. An edge with a placeholder type, such as Relation, takes its type from
its property relation, predicate or relationship. An edge with negated: true, polarity: negative or affirmed: false is a
denial. An embedding is left out: that is a list of numbers whose name ends in "embedding", one of 32 or more with a
name such as "vector", or a unit vector of 128 or more.

Tables may be delimited by commas, semicolons, tabs or bars. A byte order mark, CRLF, blank rows and a title above the
header change nothing. Of two columns for the relation, one of words wins over one of codes (RO:0002434, P31). A column
holds integers, floats, booleans, dates or JSON if all its values do, and N/A is then empty. Leading zeros keep it text,
as does 3.10 beside 3.1. A value such as 20,25 anywhere in the table settles that 1.200 is twelve hundred, and
25/12/2020 settles the dates of its column. A column that stays ambiguous is kept as text, with a warning.

Dates keep their precision. Months are named in English, and a time with no zone is UTC.

\b
read        2020; 2020-03, March 2020, 03/2020; 2020/03/25, 25 Mar 2020,
            25.03.2020, 3/25/2020, 20200325; 2025-03-01T00:30+02:00
no date     empty, null, N/A, unknown; present or ongoing as an end
unreadable  01/02/2024 without --date-order; 25/03/20; a spreadsheet's serial
            number; a Unix time; a year before the year 1

Each of these gives one line and exit status 2: a wrong path; a file that is empty, foreign or not UTF-8, has no
readable record, or ends in the middle of one; XML that declares entities or an outside DTD; JSON-LD whose context is in
another document; and input past these limits:

\b
16 MiB     a line of JSON Lines, a table or N-Quads
1 GiB      a JSON document, an RDF file or a text
64 levels  nesting
"""

QUARANTINE = """\b
Reason            What waits, and until when
unknown-type      the node, or only the label if the node has a known one, until
                  the type is promoted or aliased
unknown-relation  the edge, until the relation is promoted or aliased
unknown-property  the property, until it is promoted
ill-typed         a value that breaks its datatype or a limit, until that widens
wrong-endpoints   the edge, until the relation widens or an end changes its type
missing-end, waiting-end, ambiguous-end
                  the edge, until its end names exactly one admitted thing
ambiguous-type    a node whose type could mean two declared ones, until one of
                  them is renamed or merged
closed-type       the node, until a master source lists it or the type is opened
disjoint-types    a node with two disjoint types, until that rule is dropped
debris            a type such as Person/Org, or a cut-off sentence, until a
                  person aliases it; it is never promoted
self-loop         an edge of an irreflexive or acyclic relation from an entity
                  to itself, until the entity is split or the relation allows it
bad-window        a statement that ends before it starts, until it is retracted
malformed         a line that could not be read, until `retract --record`
no-evidence       what a model extracted and the text does not support, until it
                  is retracted

An edge's end is looked up by id in its own source, then in its batch. It is looked up in other batches only where the
id is a name, or where the edge's source has no nodes. Two records that give one id disjoint types are two entities, so
an edge to that id waits.
"""

QUERY_CHECK = """\b
Errors:
  SYNTAX               not one well-formed query: no RETURN, a UNION of
                       different columns, an undeclared prefix
  UNKNOWN_LABEL        a label or class that is no type
  UNKNOWN_RELATION     a relationship type or predicate that is no relation
  UNKNOWN_PROPERTY     a property that its owner lacks
  WRONG_DIRECTION      the hop exists only the other way
  WRONG_ENDPOINTS      the relation joins these types in neither direction
  WRITE_FORBIDDEN      a write, LOAD CSV, IN TRANSACTIONS, USE, SHOW or other
                       administration; a SPARQL update, LOAD or SERVICE; a
                       procedure or function outside the allow-lists
  UNDEFINED_VARIABLE   a variable that is not in scope, or that nothing binds
  VARIABLE_CONFLICT    a name that is declared twice, or shadows an outer one
  UNKNOWN_FUNCTION     a function that Cypher lacks, such as year()
  TYPE_MISMATCH        a value or a number of arguments that Neo4j rejects
  INVALID_AGGREGATION  a misplaced aggregate, or an ungrouped value beside one
  TOO_COMPLEX          too long or too deep; in SPARQL also calls that nest
                       about 14 deep, which the parser cannot read in time
  MISSING_PARAMETER    a $name has no value; checked only with --param
  UNUSED_PARAMETER     a value has no $name
  TIMEOUT, EXECUTION_FAILED
                       only from a query that passed the check and was run

\b
Warnings:
  CARTESIAN_PRODUCT    nothing ties a pattern to the rest
  UNBOUNDED_PATH       a path has no upper bound, and is no shortest path
  MISSING_LIMIT        no LIMIT or total bounds the rows
  SUSPECT_VALUE        by the datatypes or allowed values, this cannot match
  SUSPECT_PROPERTY     no type that an unlabelled node can have has the property
  MATCHES_INTERNALS    it also matches past facts or Ontokeep's own nodes; name
                       the types, or write [:!__HISTORY__] and (:Thing)
  DIRECTED_SYMMETRIC   a symmetric relation is matched one way only
  DEPRECATED_NAME      the ontology marks the name as deprecated
  NEEDS_CYPHER_25      only Cypher 25 has this, and no version is named
  FENCE_REMOVED        the query came in a Markdown fence; run `corrected`

Codes never change. A verdict has at most 25 errors and 25 warnings. In a `position`, `line` and `column` count from 1,
and `start` and `end` are offsets in characters, all from the query's own first character.

`corrected` is the query with every error mended and all else untouched. It is null unless each mend is sure and the
result passes. The guard mends an alias, a former name, another case or inflection, an inverse or passive name, a wrong
direction, syntax of Neo4j 4 or SQL (size() of a pattern, exists(a.x), length() of text, !=, toInt, rels, distance), a
missing well-known PREFIX, and prose round one fenced block. It mends a typing error where exactly one name is that
near: two letters swapped in a name of 4 or more, one added or dropped in 5 or more, or one replaced in 8 or more. It
never changes a first letter, a digit, or a property that another owner has.

A label stands for its ancestors, its subtypes and the types that it overlaps with. Of several labels or relationship
types, one that fits is enough. A node without a label may use any property. A longer path is judged by its first and
last edge. With a store's ontology (any with a version above 0), the names that `publish` adds are known too. In SPARQL
an element has the IRI that `schema_convert --to owl` gives it, and the terms of RDF, RDFS, OWL, SKOS, PROV and Ontokeep
are known.

Not checked are dynamic labels and keys, the values of Cypher's parameters, and names in a SPARQL CONSTRUCT template,
VALUES or FILTER. A \\u escape that could hide a clause is refused, as are Cypher 25's interpolated strings. The rules
of Cypher 5 are tested against Neo4j 5.26. Those of Cypher 25 follow Neo4j's manual, and are tested against no server.
"""

INTENT = """\b
The keys of an Intent:
  start       a class and an alias; an alias that comes again is the same entity
  traverse    steps, each with relationship, direction (out, in, both) and to.
              from branches from an earlier alias, alias names the fact, and
              min_hops and max_hops repeat the step
  filter      conditions that all hold: a value with op and value, or with other
              for a second value; and, or, not; exists, with a pattern
  not_exists, optional
              patterns (start, traverse, filter) that share an alias
  return      values, each with an optional as_name; those that are no
              aggregates group the rows
  group_by, having, distinct, order_by, skip, limit
              as in SQL; having and order_by may give a column as the alias
  at          when the facts hold: a year, month, day or instant, or "any"

\b
The keys of a value, in the order in which they apply:
  alias, property  on a store also name, aliases and sources, and a fact's
                   valid_from, valid_to, confidence and sources
  apply            number (of text), size (of a list or text), lower, year
  math             an op (plus, minus, times, over) with a value or an other
  aggregate        count, sum, avg, min, max, collect; with distinct
  op               eq, neq, lt, lte, gt, gte, in, contains, starts_with,
                   ends_with, is_null, not_null

An Intent cannot limit in the middle of a query, calculate with aggregates, join unconnected patterns or return a path.

Types include their subtypes, and a symmetric relation runs both ways. Two single steps of one pattern never use the
same fact. A repeated step follows different facts and gives each end once; with no direction it never ends where it
began, except by 0 hops. A transitive relation is followed in chains, unless the step has hops, an alias or a past time.

Without `at`, facts are those that hold now. "at": "2021" takes each fact that holds at some time in 2021, so two facts
of a row need not hold together. Entities have their present values, so an Intent with a date is refused if it reads a
property whose value of that time has been replaced.

eq, neq and in on `name` match every known spelling. A value is converted to the property's datatype or refused, and
1990 for a date is the whole year. A missing value fails every comparison, is skipped by aggregates, and sorts last. A
division by zero is missing. With no matches, count and sum are 0 and collect is empty. A list passes a comparison if
any element does, and comes back sorted. Ties are ordered by the columns from the left. A whole entity is its id and
name on a store's graph, and its node or IRI on any other.

Cypher and SPARQL give the same rows, except for the last digit of a float, repeats within a stored list, and a property
of no datatype that holds lists or mixed kinds. In SPARQL a repeated step with `at`, or with min_hops over 1, needs a
max_hops of at most 6. On RDF that Ontokeep did not export, those steps and aliases of facts are refused. An exists
inside another pattern is slow on a large embedded graph.

Ontographia's Intents are accepted, with four differences: "optional": true keeps each start and makes the rest
optional; min_hops or max_hops counts when given alone; a repeated step gives each end once; and missing values sort
last.
"""

SCHEMA_CONVERT = """\
Without --to, the suffix of -o decides: .ttl and .owl are owl, .shacl is shacl, .yaml and .yml are com-yaml, .cypher and
.cql are neo4j-constraints, and .mmd and .mermaid are mermaid.

Reading loses defaults, indexes, a key over a relation, and a rule that compares two properties. Of two descriptions,
datatypes or patterns the first is kept, and of two bounds the tighter. What describes data or storage, such as example
values, a drawing's layout or a dump's rows and grants, is passed over without a loss. A type that is used is defined,
and a link that would close a cycle is dropped and reported. Only a COM is read exactly as it is.

\b
--from         also loses
neo4j-text     "Available options", which are samples and no rule
neo4j-json     sampled values
arrows         nodes and relationships with no name
data-importer  the mapping from files
ontographia    free-standing constraints
owl            individuals, class expressions, subproperties of data
               properties, other annotations
skos           related, mappings other than exactMatch, collections
shacl          sh:closed, complex paths, SPARQL, targets other than classes
json-schema, openapi
               operations, conditionals, additionalProperties, examples
linkml         that a key is unique in its container, rules, mappings that are
               not exact, subsets, computed enums
graphql        root, input, paging and payload types, @cypher fields, and
               directives other than @relationship, @relation, @node, @id,
               @unique and @alias
sql            views, routines, triggers, precisions, and a CHECK that is no
               list, bound, length or pattern of one column

\b
--to               loses
com, com-yaml, owl nothing
shacl              aliases, inverses, symmetry, subproperties, transitivity,
                   acyclicity, keys of several properties, relations' properties
json-schema        keys, disjointness, aliases, translations, bounds on dates,
                   relations' traits and properties; validate with #/$defs/TYPE
neo4j-constraints  all but the uniqueness of keys
mermaid            descriptions, and constraints other than keys
langchain          all but names and patterns; a property called id
graphrag           the hierarchy, value sets, required

In RDF, unions, domainIncludes and rangeIncludes are expanded. A property with no domain or range takes that of its
inverse or its parent, or else Thing. One that takes both text and classes becomes a property and a relation. Of two
classes with one local name, the one outside the main namespace gets a prefix, as in foaf_Person. owl:imports is
followed to a relative path, to an entry of catalog-v001.xml, or to a file in the same folder that declares the
ontology. ok:acyclic true, under urn:ontokeep:annotation#, marks a relation as acyclic.

In SQL, a table loses its schema prefix unless two share a name, and partitions fold into their table. A foreign key is
named after its column less _id, and NOT NULL makes it required. Enums, domains and CHECK (c IN (...)) give value sets,
and comments give descriptions.

The schemas in a folder are merged by name, unless their IRIs differ. Its RDF, GraphQL and SQL files are read as one
document each, SQL in numeric order, so a folder of migrations ends as its database would. A file with no schema is a
loss, and a broken schema is an error. Standard input follows no imports. In YAML only true and false are booleans.

When writing OWL or SHACL, an element without an IRI gets one under urn:ontokeep:ontology#, and what OWL cannot say is
kept in ok: annotations. If another tool edits the file, the edit wins over the annotation, and that is reported. The
langchain and graphrag lists repeat each pattern for the subtypes, give relations by name alone above 5,000 patterns,
leave out what is deprecated, and use a label in place of an opaque id.

A file must be UTF-8 and at most 256 MiB. An XML entity must be internal and at most 4,096 characters when expanded.
YAML may nest 200 levels, and its aliases may expand to 1,000,000 values. Other formats may nest to Python's recursion
limit.
"""
