"""Runs the real LightRAG or GraphRAG with scripted models, in their own environment.

Each line of input is a JSON list of a function's name and its arguments, and gets one line of JSON back.
"""

import asyncio
import json
import sys
import zlib
from types import SimpleNamespace

WORDS = SimpleNamespace(encode=lambda text: list(map(ord, text)), decode=lambda codes: "".join(map(chr, codes)))
"""A tokenizer that needs no download."""


def vector(text):
    return [1 + zlib.crc32(f"{n} {text}".encode()) % 100 / 100 for n in range(8)]


async def _lightrag(folder, work, script=""):
    import numpy
    from lightrag import LightRAG
    from lightrag.kg.shared_storage import finalize_share_data
    from lightrag.utils import EmbeddingFunc, Tokenizer

    async def model(prompt, **_):
        return script

    async def embed(texts, **_):
        return numpy.array([vector(text) for text in texts])

    rag = LightRAG(
        working_dir=folder,
        llm_model_func=model,
        embedding_func=EmbeddingFunc(embedding_dim=8, func=embed),
        tokenizer=Tokenizer("letters", WORDS),
        entity_extract_max_gleaning=0,
        force_llm_summary_on_merge=100,
        summary_max_tokens=100_000,
        summary_context_size=100_000,
    )
    await rag.initialize_storages()
    try:
        return await work(rag)
    finally:
        await rag.finalize_storages()
        finalize_share_data()


def lightrag_insert(folder, document, types, pairs):
    lines = [("entity", name, kind, f"{document} is about {name}") for name, kind in types.items()]
    lines += [("relation", a, b, "tie", f"{document} ties {a} to {b}") for a, b in pairs]
    script = "".join("<|#|>".join(line) + "\n" for line in lines) + "<|COMPLETE|>"
    insert = {"input": f"The text of {document}", "ids": document, "file_paths": document}
    asyncio.run(_lightrag(folder, lambda rag: rag.ainsert(**insert), script))


def lightrag_delete(folder, document):
    return asyncio.run(_lightrag(folder, lambda rag: rag.adelete_by_doc_id(document))).status


def lightrag_ask(folder):
    from lightrag import QueryParam

    async def ask(rag):
        graph, asked = rag.chunk_entity_relation_graph, {"ll_keywords": ["who"], "hl_keywords": ["who"]}
        found = await rag.aquery_data("Who is there?", QueryParam(mode="hybrid", enable_rerank=False, **asked))
        names = [hit["entity_name"] for hit in await rag.entities_vdb.query("who", 100)]
        pairs = [(hit["src_id"], hit["tgt_id"]) for hit in await rag.relationships_vdb.query("who", 100)]
        return {
            "entities": sorted(one["entity_name"] for one in found["data"]["entities"]),
            "pairs": sorted(sorted((one["src_id"], one["tgt_id"])) for one in found["data"]["relationships"]),
            "dead": [name for name in names if not await graph.has_node(name)]
            + [pair for pair in pairs if not await graph.has_edge(*pair)],
        }

    return asyncio.run(_lightrag(folder, ask))


def graphrag_ask(folder):
    """The context of a local search."""
    import pandas
    from graphrag.query import indexer_adapters as read
    from graphrag.query.structured_search.local_search.mixed_context import LocalSearchMixedContext
    from graphrag_vectors.lancedb import LanceDBVectorStore

    def table(name):
        return pandas.read_parquet(f"{folder}/{name}.parquet")

    store = LanceDBVectorStore(db_uri=f"{folder}/lancedb", index_name="entity_description", vector_size=8)
    store.connect()
    entities = read.read_indexer_entities(table("entities"), table("communities"), 0)
    search = LocalSearchMixedContext(
        entities=entities,
        entity_text_embeddings=store,
        text_embedder=SimpleNamespace(embedding=lambda input: SimpleNamespace(first_embedding=vector(input[0]))),
        text_units=read.read_indexer_text_units(table("text_units")),
        relationships=read.read_indexer_relationships(table("relationships")),
        tokenizer=SimpleNamespace(num_tokens=len, encode=WORDS.encode),
    )
    found = search.build_context("Who is there?", top_k_mapped_entities=50, max_context_tokens=100_000).context_records
    hits = {hit.document.id for hit in store.similarity_search_by_vector(vector("who"), k=100)}
    return {
        "entities": sorted(found["entities"]["entity"]),
        "pairs": sorted(
            map(sorted, zip(found["relationships"]["source"], found["relationships"]["target"], strict=True))
        ),
        "dead": sorted(hits - {entity.id for entity in entities}),
    }


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(globals()[name](*arguments)), file=answers, flush=True)
