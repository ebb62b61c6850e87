"""The `Neo4jGraph` that neo4j-graphrag's extractor returns."""

from ontokeep.readers import json_files
from ontokeep.readers.drafts import Reading
from ontokeep.readers.files import InputFile
from ontokeep.readers.property_graph import GraphNode, GraphRelationship, add_graph
from ontokeep.readers.values import UnreadableError, as_name, as_object, as_text, as_texts


def detect(file: InputFile, reading: Reading) -> bool:
    for sample in json_files.samples(file):
        of_nodes, of_links = (json_files.member_keys(sample, key) for key in ("nodes", "relationships"))
        if "start_node_id" in of_links or (
            "relationships" in sample and not of_links and "label" in of_nodes and "type" not in of_nodes
        ):
            return True
    return False


def read(file: InputFile, reading: Reading) -> None:
    nodes: list[GraphNode] = []
    relationships: list[GraphRelationship] = []
    for number, (start, graph) in enumerate(json_files.objects(file, reading)):
        prefix = f"{number}/" if number else ""  # each graph of a file counts its ids from 0
        if "nodes" not in graph and "relationships" not in graph:
            reading.refuse(start, graph, UnreadableError("a graph must have 'nodes' or 'relationships'"))
        for part in ("nodes", "relationships"):
            for place, element in json_files.elements(start, graph, part):
                try:
                    said = as_object(element, "a node or relationship")
                    properties = as_object(said.get("properties"), "'properties'")
                    wanted = ("id",) if part == "nodes" else ("start_node_id", "end_node_id")
                    keys = [as_name(said.get(name), name) for name in wanted]
                    if not all(keys):
                        raise UnreadableError(f"'{wanted[keys.index('')]}' is missing")
                    if part == "nodes":
                        labels = as_texts(said.get("label"), "label")
                        nodes.append(GraphNode(place, prefix + keys[0], labels, properties))
                    else:
                        relation = as_text(said.get("type"), "type")
                        link = GraphRelationship(place, prefix + keys[0], prefix + keys[1], relation, properties)
                        relationships.append(link)
                except UnreadableError as error:
                    reading.refuse(place, element, error)
    add_graph(nodes, relationships, reading, file.name)
