"""How many calls and tokens it takes to govern real extractions with a model. The model is a script.

    python -m benchmarks.model_calls FOLDER

FOLDER holds one folder an extraction. The script puts every type under the root and is unsure of every item, so that
the queue stays as long as it can be. Its tokens are a quarter of the characters.
"""

import argparse
import tempfile
from pathlib import Path

from ontokeep import Ontokeep, Settings
from tests.llm_servers import scripted_model


def script(asked):
    said = {"kind": "parent", "target": "Thing"} if asked.shape == "Placements" else {"verdict": "unsure"}
    return {key: {**said, "reason": "scripted"} for key in asked.data["items"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    print(
        "| extraction | records | items judged | proposer's calls | skeptic's calls | tokens in | calls if repeated |"
    )
    print("| --- |" + " ---: |" * 6)
    for extraction in sorted(path for path in parser.parse_args().folder.iterdir() if path.is_dir()):
        with scripted_model(script) as server, tempfile.TemporaryDirectory() as store:
            keep = Ontokeep(store, Settings.model_validate({"llm": server.settings}))
            run = keep.ingest(extraction)
            skeptic, asked = run.skeptic or keep.skeptic(), len(server.asked)
            keep.ingest(extraction)
            figures = (
                run.records.nodes + run.records.edges,
                skeptic.changes.items_advised,
                run.llm_calls,
                skeptic.llm_calls,
                run.llm.input_tokens + skeptic.llm.input_tokens,
                len(server.asked) - asked,
            )
        print(f"| {extraction.name} |", *(f"{figure:,} |" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
