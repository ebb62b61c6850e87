"""Has the model extract a batch's documents, before the run takes the store's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TypeVar

from ontokeep import extraction
from ontokeep.engine.run import Runner
from ontokeep.erasure import without_erased
from ontokeep.llm import Client
from ontokeep.model.language import ModelError
from ontokeep.model.records import Batch, Edge, Node, Record
from ontokeep.query import Guard

Answer = TypeVar("Answer")

_ONTOLOGY_TOKENS = 3000


def extract_documents(runner: Runner, model: Client, batch: Batch) -> None:
    """Each answer is cached as it comes, so the run after a failure asks only about the chunks that are left."""
    settings = runner.settings.llm
    with runner.store.read() as view:
        guard = Guard(view.taxonomy.ontology, runner.settings.query)
        if view.totals.bans:  # what was erased is not sent to the model
            batch.documents = without_erased(batch.documents, view.bans.every(), view.secret())
    whole = guard.schema(budget=_ONTOLOGY_TOKENS)
    chunks = list(extraction.chunks_of(batch.documents, settings.chunk_characters))
    ontologies = [(guard.schema(c.text, budget=_ONTOLOGY_TOKENS) if whole.truncated else whole).text for c in chunks]
    questions = [
        partial(extraction.extract, chunk.text, ontology, model.citing(chunk.source, *chunk.witnesses))
        for chunk, ontology in zip(chunks, ontologies, strict=True)
    ]

    done = 0
    try:
        with _asking(questions, settings.concurrency, model) as answers:
            for chunk, answer in zip(chunks, answers, strict=True):
                _add(batch, extraction.records_of(chunk, answer.result()))
                done += 1
    except ModelError as error:
        error.file = chunks[done].id
        error.remedy += f" Nothing was published. The next run goes on after the {done} of {len(chunks)} chunks done."
        raise
    batch.documents = []


def _add(batch: Batch, records: Iterator[Record]) -> None:
    for record in records:
        if isinstance(record, Node):
            batch.nodes.append(record)
        elif isinstance(record, Edge):
            batch.edges.append(record)
        else:
            batch.malformed.append(record)


@contextmanager
def _asking(questions: Sequence[Callable[[], Answer]], at_once: int, model: Client) -> Iterator[list[Future[Answer]]]:
    """The threads are daemons, since Python waits at its exit for an executor's, and so for a request under way."""
    answers = [Future[Answer]() for _ in questions]
    left: SimpleQueue[int] = SimpleQueue()
    for number in range(len(questions)):
        left.put(number)

    def ask() -> None:
        with suppress(Empty):
            while answers[number := left.get_nowait()].set_running_or_notify_cancel():
                try:
                    answers[number].set_result(questions[number]())
                except BaseException as error:  # it is raised again in its turn
                    answers[number].set_exception(error)

    def stop() -> None:
        model.stop()
        for answer in answers:
            answer.cancel()

    threads = [Thread(target=ask, daemon=True) for _ in range(at_once)]
    try:
        for thread in threads:
            thread.start()
        yield answers
    except ModelError:
        stop()
        for thread in threads:  # the answers under way are paid for, and the next run finds them in the cache
            thread.join()
        raise
    finally:
        stop()
