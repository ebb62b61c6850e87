"""Where classes cut from real hierarchies are placed, by Ontokeep and by two baselines.

    python benchmarks/taxonomy.py FOLDER [--schema FILE]... [--fit WEIGHTS]

FOLDER holds one folder a hierarchy: `base.ttl`, `records.jsonl` with nodes of the removed classes, and `gold.json` with
the `parents` and `ancestors` of each. Each `base.ttl` and each `--schema` is also cut afresh. `--fit` learns the
weights of `ontokeep/governance/placement/weights.toml` instead, from the folders' own cuts and from other seeds.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ontokeep.converters import read_schema
from ontokeep.embeddings import load_embedder
from ontokeep.governance.answers import in_calls
from ontokeep.governance.outline import Outline
from ontokeep.governance.placement import RuleProposer, hiding, odds
from ontokeep.governance.placement.hiding import Cut
from ontokeep.governance.placement.phrases import words
from ontokeep.governance.placement.signals import Signals, Subject
from ontokeep.governance.placement.tree import Tree
from ontokeep.model import names
from ontokeep.model.embedding import Embedder
from ontokeep.model.llm_settings import LlmSettings
from ontokeep.model.matching_settings import EmbeddingSettings
from ontokeep.model.ontology import ROOT
from ontokeep.model.proposals import NewType
from ontokeep.model.taxonomy import Taxonomy

FITTING_SEEDS, FRESH_SEED, CUT_SIZE, STRANGERS, PENALTY = (1, 2, 3), 4, 100, 6, 0.15


def given_cut(folder: Path) -> Cut:
    instances = defaultdict(list)
    for line in (folder / "records.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        instances[record["type"]].append(record["name"])
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    base = Taxonomy(read_schema(folder / "base.ttl").ontology)
    return Cut(base, [NewType(name, instances=tuple(instances[name])) for name in gold], gold)


def by_head_noun(cut: Cut) -> dict[str, str]:
    known = {names.noun_key(name): name for name in (*cut.base.types, *cut.gold)}
    suffixes = {n: [names.noun_key("".join(words(n)[at:])) for at in range(1, len(words(n)))] for n in cut.gold}
    return {name: next((known[key] for key in keys if key in known), ROOT) for name, keys in suffixes.items()}


def by_nearest(cut: Cut, embedder: Embedder) -> dict[str, str]:
    known = list(cut.base.types)
    new, old = (embedder.embed([" ".join(words(name)) for name in side]) for side in (cut.gold, known))
    return {name: known[at] for name, at in zip(cut.gold, (new @ old.T).argmax(axis=1), strict=True)}


def percent(cut: Cut, placed: dict[str, str]) -> np.ndarray:
    return 100 * np.array([*cut.shares(placed).values()])


def shown_parents(cut: Cut, embedder: Embedder) -> str:
    """How often the tree that a language model is sent, with the other new types, holds the true parent."""
    outline, calls = Outline(cut.base, embedder), in_calls(cut.gold, LlmSettings().items_per_call)
    trees = [(outline.shown(list(some)) | cut.gold.keys(), some) for some in calls]
    held = sum(not shown.isdisjoint(truth["parents"]) for shown, some in trees for truth in some.values())
    return f"{held / len(cut.gold):.0%} in {np.mean([len(shown) for shown, _ in trees]):.0f} types"


def compare(groups: Sequence[dict[str, Cut]], embedder: Embedder) -> None:
    methods: dict[str, Callable[[Cut], dict[str, str]]] = {
        "Ontokeep": lambda cut: cut.placed_by(RuleProposer(embedder)),
        "Ontokeep, no model": lambda cut: cut.placed_by(RuleProposer(None)),
        "head noun": by_head_noun,
        "nearest embedding": lambda cut: by_nearest(cut, embedder),
    }

    def row(*cells: object) -> None:
        texts = (" / ".join(f"{x:.0f}" for x in cell) if isinstance(cell, np.ndarray) else cell for cell in cells)
        print("|", " | ".join(map(str, texts)), "|", flush=True)

    print("Percent: exact parent / true ancestor / wrong. Seconds are Ontokeep's, and include embedding new names.\n")
    row("hierarchy", "known + new", *methods, "seconds", "parent shown to an LLM")
    row(*["---"] * (len(methods) + 4))
    for cuts in filter(None, groups):
        results = []
        for name, cut in cuts.items():
            start = time.perf_counter()
            scores = [(percent(cut, method(cut)), time.perf_counter() - start) for method in methods.values()]
            results.append([score for score, _ in scores])
            row(
                name,
                f"{len(cut.base.types)} + {len(cut.gold)}",
                *results[-1],
                f"{scores[0][1]:.1f}",
                shown_parents(cut, embedder),
            )
        row("**mean**", "", *np.mean(results, axis=0), "", "")


def examples(cuts: Sequence[Cut], embedder: Embedder | None) -> Iterator[tuple[Tree, dict, np.ndarray, np.ndarray]]:
    """The signals, parents and ancestors of each new type. A few strangers teach when to stay at the root."""
    rng = random.Random(0)
    for cut in cuts:
        tree = Tree(cut.base)
        signals = Signals(tree)
        others = [t for other in cuts if len(other.base.types.keys() & cut.base.types) < 50 for t in other.new_types]
        strangers = [t for t in rng.sample(others, min(STRANGERS, len(others))) if t.name not in cut.base]
        subjects = [Subject(new_type, words(new_type.name)) for new_type in (*cut.new_types, *strangers)]
        likenesses = signals.likenesses(subjects, embedder)
        for at, subject in enumerate(subjects):
            measured = signals.lexical(subject) | (signals.semantic(likenesses[at]) if likenesses else {})
            above = [name for name in cut.gold.get(subject.portrait.name, {}).get("ancestors", ()) if name in cut.base]
            compact = {name: scores.astype(np.float32) for name, scores in measured.items()}
            yield tree, compact, tree.marks(cut.base.leaves(above) or [ROOT]) > 0, tree.marks(above)


def fitted(signal_names: Sequence[str], loss: Callable[[np.ndarray], tuple[float, np.ndarray]]) -> dict[str, float]:
    scale = np.array([3.0 if "cosine" in name else 1.0 for name in signal_names])  # cosines vary little

    def penalised(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss((weights * scale).astype(np.float32))
        return value + PENALTY * weights @ weights, gradient * scale + 2 * PENALTY * weights

    found = minimize(penalised, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    return dict(zip(signal_names, (found.x * scale).round(2).tolist(), strict=True))


def fit(cuts: Sequence[Cut], embedder: Embedder | None) -> dict[str, dict[str, float]]:
    rows = list(examples(cuts, embedder))
    matrices = [(np.stack(list(signals.values())), parents) for _, signals, parents, _ in rows]

    def parent_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = 0.0, np.zeros(len(weights))
        for matrix, parents in matrices:
            scores = weights @ matrix
            chances = np.exp(scores - scores.max()) + 1e-20
            value += float(np.log(chances.sum()) - np.log(chances[parents].sum()))
            gradient += matrix @ (chances / chances.sum() - chances * parents / chances[parents].sum())
        return value, gradient

    parent, columns, truths = fitted(list(rows[0][1]), parent_loss), [], []
    for tree, signals, _, ancestors in rows:
        chances = odds.parent_chances(signals, parent)
        second, contending = odds.ancestor_signals(tree, signals, chances), odds.contenders(tree, chances)
        columns.append(np.stack(list(second.values()))[:, contending])
        truths.append(ancestors[contending])
    matrix, truth = np.hstack(columns), np.hstack(truths)

    def ancestor_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = weights @ matrix
        return -log_expit(scores * (2 * truth - 1)).sum(), matrix @ (expit(scores) - truth)

    return {"parent": parent, "ancestor": fitted(list(second), ancestor_loss)}


def write_weights(file: Path, cuts: Sequence[Cut], embedder: Embedder) -> None:
    lines = [
        "# Written by `benchmarks/taxonomy.py --fit`. `semantic` applies with an embedding model, `lexical` without."
    ]
    for mode, model in (("semantic", embedder), ("lexical", None)):
        for step, weights in fit(cuts, model).items():
            lines += ["", f"[{mode}.{step}]", *(f'"{name}" = {weight}' for name, weight in weights.items())]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--schema", type=Path, action="append", default=[], help="another hierarchy to cut")
    parser.add_argument("--fit", type=Path, metavar="WEIGHTS", help="learn the weights and write them to this file")
    arguments = parser.parse_args()
    embedder = load_embedder(EmbeddingSettings(), None, parser.error)
    given = {gold.parent.name: given_cut(gold.parent) for gold in sorted(arguments.folder.glob("*/gold.json"))}
    if not given:
        parser.error(f"no folder in {arguments.folder} has a gold.json")
    others = {
        f"{s.stem}, fresh cut": hiding.cut(hiding.readable(read_schema(s).ontology), CUT_SIZE, FRESH_SEED)
        for s in arguments.schema
    }
    if arguments.fit:
        recut = [hiding.cut(cut.base, CUT_SIZE, seed) for cut in given.values() for seed in FITTING_SEEDS]
        write_weights(arguments.fit, [*given.values(), *recut, *others.values()], embedder)
    else:
        fresh = {f"{name}, fresh cut": hiding.cut(cut.base, CUT_SIZE, FRESH_SEED) for name, cut in given.items()}
        compare([given, fresh, others], embedder)


if __name__ == "__main__":
    main()
