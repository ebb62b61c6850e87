"""Has the model extract a batch's documents, before the run takes the store's lock."""

from concurrent.futures import ThreadPoolExecutor

from ontokeep import extraction
from ontokeep.flows.run import Runner
from ontokeep.model.language import LanguageModel, ModelError
from ontokeep.model.records import Batch, Edge, Node
from ontokeep.query import Guard

_ONTOLOGY_TOKENS = 3000


def extract_documents(runner: Runner, model: LanguageModel, batch: Batch) -> None:
    """Each answer is cached as it comes, so the run after a failure asks only about the chunks that are left."""
    settings = runner.settings.llm
    with runner.store.read() as view:
        guard = Guard(view.taxonomy.ontology, runner.settings.query)
    whole = guard.schema(budget=_ONTOLOGY_TOKENS)
    chunks = list(extraction.chunks_of(batch.documents, settings.chunk_characters))
    ontologies = ((guard.schema(c.text, budget=_ONTOLOGY_TOKENS) if whole.truncated else whole).text for c in chunks)

    done, pool = 0, ThreadPoolExecutor(settings.concurrency)
    try:
        answers = pool.map(lambda chunk, known: extraction.extract(chunk.text, known, model), chunks, ontologies)
        for chunk, answer in zip(chunks, answers, strict=True):
            done += 1
            for record in extraction.records_of(chunk, answer):
                if isinstance(record, Node):
                    batch.nodes.append(record)
                elif isinstance(record, Edge):
                    batch.edges.append(record)
                else:
                    batch.malformed.append(record)
    except ModelError as error:
        error.file = chunks[done].id
        error.remedy += f" Nothing was published. The next run goes on after the {done} of {len(chunks)} chunks done."
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    batch.documents = []
