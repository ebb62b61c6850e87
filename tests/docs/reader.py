"""Someone who types in a page's examples, one after the other."""

import contextlib
import doctest
import io
import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
import yaml

from ontokeep import Settings
from ontokeep.cli import errors, main, schema_convert
from tests.docs.pages import commands
from tests.services import BIN, without_progress

PROGRAMS = {"ontokeep": main.ontokeep, "schema_convert": schema_convert.schema_convert}
TOOLS = ("cat", "cp", "echo", "grep", "head", "mkdir")

NOT_RUN = {
    "it serves until it is stopped": r"ontokeep (serve|mcp|schedule)\b|prefect server |dask (scheduler|worker)\b",
    "it points at such a server": r"export (PREFECT_API_URL|ONTOKEEP_DASK__ADDRESS)=",
    "it waits for keys": r"ontokeep review$",
    "it installs, or runs the tests": r"(make|pip|uv|source|\.ci/run)\b|(\w+=\S+ )?pytest ",
    "it writes to the repository": r"git |python -m tests\.promises\.",
    "it is a benchmark": r"python (-m benchmarks\.|benchmarks/)",
    "it replaces a database": r"neo4j-admin ",
    "it stands for a secret": r"export \w+=\.\.\.$",
}

NEO4J, OLD_NEO4J = "neo4j://localhost:7687", "neo4j://old-server:7687"
POSTGRES = "postgresql://ontokeep@db/graph"


def assert_shows(place, shown, printed):
    """In what a page shows, `...` stands for any text. One JSON object may be laid out otherwise."""
    with contextlib.suppress(json.JSONDecodeError):
        shown, printed = (json.dumps(json.loads(text)) for text in (shown, printed))
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), f"{place} prints:\n{printed}"


def parse(program, *arguments):
    command, context = PROGRAMS[program], None
    while isinstance(command, click.Group) and arguments and arguments[0] in command.commands:
        context = click.Context(command, context)
        command, arguments = command.commands[arguments[0]], arguments[1:]
    assert context, "the first argument is no command"
    command.make_context(program, list(arguments), context)


class Reader:
    """Works in the current folder. `servers` maps an address in the docs to a function that gives a real one."""

    def __init__(self, monkeypatch, servers, in_process=True):
        self.monkeypatch, self.servers, self.in_process = monkeypatch, servers, in_process
        self.names = {}

    def follow(self, block):
        if block.language == "diff":
            self._patch(Path(block.file), block.text.splitlines(keepends=True))
        elif block.file:
            Path(block.file).parent.mkdir(parents=True, exist_ok=True)
            Path(block.file).write_text(self._served(block.text), encoding="utf-8")
        elif block.language in ("sh", "console"):
            for line, shown in commands(block):
                self._type(f"{block.place}: `{line}`", line, shown)
        elif block.language == "console recorded":  # a run on public data that is not in the repository
            for line, _ in commands(block):
                parse(*shlex.split(line))
        elif block.language == "python":
            with _captured() as printed:
                exec(compile(self._served(block.text), block.place, "exec"), self.names)
            if block.output is not None:
                assert_shows(block.place, block.output, printed())
        elif block.language == "toml":
            Settings.model_validate(tomllib.loads(block.text))
        elif block.language == "json":
            for server in json.loads(block.text).get("mcpServers", {}).values():
                parse(server["command"], *server["args"])
        elif block.language == "yaml":
            yaml.safe_load(block.text)
        else:
            run_by_tests_of_publish = block.language == "cypher" and block.place.startswith("docs/neo4j.md")
            assert run_by_tests_of_publish, f"{block.place}: nothing checks this language"

    def _patch(self, file, lines):
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        text = file.read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{file} does not hold this once:\n{old}"
        file.write_text(text.replace(old, new), encoding="utf-8")

    def _served(self, text):
        named = set(re.findall(r"\b(?:neo4j|bolt|postgresql|tcp|tls)[\w+]*://[^\s\"']+", text))
        assert named <= set(self.servers), f"no server of the tests stands for {named - set(self.servers)}"
        for address, real in self.servers.items():
            if address in text:
                text = text.replace(address, real())
        return text

    def _type(self, place, line, shown):
        bare = re.sub(r" +# .*", "", line)
        if bare == "make demo":  # the tests run in the environment that it would set up
            bare = "ontokeep demo"
        if any(re.match(rule, bare) for rule in NOT_RUN.values()):
            assert not shown, f"{place} is not run, so its output cannot be checked"
            if bare.startswith("ontokeep "):
                parse(*shlex.split(bare))
            return
        status, printed = self._run(self._served(bare))
        stated = re.search(r" # .*exits (\d)", line)
        assert status == (int(stated[1]) if stated else 0), f"{place} exits {status}:\n{printed}"
        if shown is not None:
            assert_shows(place, self._served(shown), without_progress(printed))

    def _run(self, line):
        match shlex.split(line):
            case ["cd", folder]:
                self.monkeypatch.chdir(folder)
            case ["export", setting]:
                self.monkeypatch.setenv(*setting.split("=", 1))
            case [program, *arguments, ">", file] if program in PROGRAMS and self.in_process:
                with Path(file).open("w", encoding="utf-8") as out:
                    return self._call(program, arguments, out)
            case [program, *arguments] if program in PROGRAMS and self.in_process and "|" not in arguments:
                return self._call(program, arguments)
            case [program, *_]:
                assert program in (*PROGRAMS, *TOOLS), f"`{line}` is neither run nor under a rule of NOT_RUN"
                script = f"set -o pipefail; PATH={shlex.quote(str(BIN))}:$PATH; exec 2>&1; {line}"
                done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, encoding="utf-8")
                return done.returncode, done.stdout
        return 0, ""

    def _call(self, program, arguments, out=None):
        self.monkeypatch.setattr(sys, "argv", [program, *arguments])
        with _captured(out) as printed, pytest.raises(SystemExit) as stopped:
            errors.run(PROGRAMS[program])
        return stopped.value.code, printed()


@contextlib.contextmanager
def _captured(out=None):
    """Both streams in one, as a terminal shows them."""
    both = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    with contextlib.redirect_stdout(out or both), contextlib.redirect_stderr(both):
        yield lambda: both.buffer.getvalue().decode()
