"""Loads a graph with GraphRAG's or LightRAG's own code, and prints it as JSON. It runs in their environment."""

import asyncio
import json
import sys


def graphrag(folder):
    import pandas
    from graphrag.query.indexer_adapters import read_indexer_entities, read_indexer_relationships

    entities, relationships = (
        pandas.read_parquet(f"{folder}/{name}.parquet") for name in ("entities", "relationships")
    )
    communities = pandas.DataFrame({"community": [0], "level": [0], "entity_ids": [list(entities["id"])]})
    return (
        {e.title: [e.type, e.text_unit_ids, e.rank] for e in read_indexer_entities(entities, communities, 0)},
        [[r.source, r.target, r.weight, r.text_unit_ids] for r in read_indexer_relationships(relationships)],
    )


async def lightrag(folder):
    from lightrag.kg.networkx_impl import NetworkXStorage
    from lightrag.kg.shared_storage import initialize_share_data

    initialize_share_data()
    graph = NetworkXStorage(
        namespace="chunk_entity_relation", workspace="", global_config={"working_dir": folder}, embedding_func=None
    )
    await graph.initialize()
    return (
        {
            n["entity_id"]: [n["entity_type"], n["source_id"].split("<SEP>"), await graph.node_degree(n["entity_id"])]
            for n in await graph.get_all_nodes()
        },
        [[e["source"], e["target"], e["weight"], e["source_id"].split("<SEP>")] for e in await graph.get_all_edges()],
    )


if __name__ == "__main__":
    tool, folder = sys.argv[1:]
    print(json.dumps(graphrag(folder) if tool == "graphrag" else asyncio.run(lightrag(folder))))
