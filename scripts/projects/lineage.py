#!/usr/bin/env python3
"""Compares hivesh's column lineage with what Hive's hook PostExecutePrinter prints, for each script of a folder."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

HOOK = "hive.exec.post.hooks=org.apache.hadoop.hive.ql.hooks.PostExecutePrinter"
LINEAGE = re.compile(r"(?m)^POSTHOOK: Lineage: (\w+)(?: PARTITION\(.*?\))?\.(\w+) \w+ \[(.*)\]$")
SOURCE = re.compile(r"\((\w+)\)\S*?\.FieldSchema\(name:([a-z0-9_]+),")

# For each written column, as table.column, the columns that it comes from.
Lineage = dict[str, set[str]]


def statements(script: Path) -> list[str]:
    """Lists those that may write and are not meant to fail. A statement ends with a line that ends in a semicolon."""
    text = re.sub(r"(?m)^--(?!!).*\n", "", script.read_text())
    parts = re.findall(r"(?ms)\s*(.*?);$((?:\n--![^\n]*)*)", text)
    return [part for part, failure in parts if not failure and not re.match(r"(?i)(select|show|desc|explain)", part)]


def by_line(script: Path) -> dict[int, str]:
    """Gives each statement the line at which it starts in the shortened script."""
    texts, line = {}, 1
    for statement in statements(script):
        texts[line] = statement
        line += statement.count("\n") + 1
    return texts


def is_pinned(source: str, statement: str) -> bool:
    """Reports whether a WHERE says that a column equals a constant."""
    return bool(re.search(rf"(?is)\bwhere\b.*\b{source.partition('.')[2]}\s*=\s*['0-9]", statement))


def shorten(script: Path, work: str, data: Path) -> tuple[str, list[str]]:
    """Writes a script without its queries, and gives its path and the flags for its variables."""
    short = Path(work, "script.hql")
    short.write_text("".join(statement + ";\n" for statement in statements(script)))
    return str(short), ["--hivevar", f"data={data}", "--hivevar", f"tmp={work}/files"]


def record(hive: str, script: Path, data: Path) -> str:
    with tempfile.TemporaryDirectory() as work:
        short, flags = shorten(script, work, data)
        for setting in HOOK, "hive.cli.errors.ignore=true", "hive.stats.autogather=false", "hive.auto.convert.join=false":
            flags += ["--hiveconf", setting]
        environment = {**os.environ, "HIVE_WORK": work}
        ran = subprocess.run([hive, *flags, "-f", short], env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        return ran.stdout.decode(errors="replace")


def hives(script: Path, log: str) -> dict[int, Lineage]:
    """Reads the hook's lines, by the line of the shortened script at which each statement starts."""

    def squeeze(text: str) -> str:
        return re.sub(r"--.*|\s|\\(?=;)", "", text)

    blocks = log.split("POSTHOOK: query: ")[1:]
    found: dict[int, Lineage] = {}
    for line, statement in by_line(script).items():
        pattern = ".*?".join(map(re.escape, re.split(r"\$\{.*?\}", squeeze(statement))))
        if blocks and re.match(pattern, squeeze(blocks[0])):
            for table, column, sources in LINEAGE.findall(blocks.pop(0)):
                found.setdefault(line, defaultdict(set))[f"{table}.{column}"] |= {f"{t}.{c}" for t, c in SOURCE.findall(sources)}
    if blocks:
        sys.exit(f"{script}: no statement matches Hive's {blocks[0][:200]}")
    return found


def ours(shell: str, script: Path, data: Path) -> dict[int, Lineage]:
    """Like Hive's hook, it looks through views and leaves out databases."""
    with tempfile.TemporaryDirectory() as work:
        short, flags = shorten(script, work, data)
        command = [shell, "lineage", "--warehouse", ":temp:", "--format", "json", *flags, short]
        graph = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    names = {dataset["id"]: dataset["name"].rpartition(".")[2] for dataset in graph["datasets"]}
    views = {names[dataset["id"]] for dataset in graph["datasets"] if dataset["kind"] == "view"}
    found: dict[int, Lineage] = defaultdict(lambda: defaultdict(set))
    for edge in graph["edges"]:
        if "column" in edge["to"]:
            source, target = (names[end["dataset"]] + "." + end["column"] for end in (edge["from"], edge["to"]))
            found[edge["line"]][target].add(source)
    below: Lineage = {}
    for _, lineage in sorted(found.items()):
        for target, sources in lineage.items():
            lineage[target] = {base for source in sources for base in below.get(source, {source})}
            if target.partition(".")[0] in views:
                below[target] = lineage[target]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the scripts; ${data} is the folder data beside it")
    parser.add_argument("--hive", required=True, help="Hive's command line")
    parser.add_argument("--logs", type=Path, default=Path("bin/lineage"), help="keeps what Hive printed, for the next run")
    parser.add_argument("--shell", default="bin/hivesh")
    args = parser.parse_args()
    args.logs.mkdir(parents=True, exist_ok=True)
    data = args.folder.resolve().parent / "data"
    writes = columns = different = folded = 0
    for script in sorted(args.folder.glob("*.hql")):
        log = args.logs / f"{script.stem}.log"
        if not log.exists():
            log.write_text(record(args.hive, script, data))
        traced, texts = ours(args.shell, script, data), by_line(script)
        for line, lineage in hives(script, log.read_text()).items():
            writes, columns = writes + 1, columns + len(lineage)
            for column, expected in lineage.items():
                got = traced[line][column]
                if not expected and got and all(is_pinned(source, texts[line]) for source in got):
                    folded += 1
                elif got != expected:
                    different += 1
                    print(f"{script.name} {column}: only Hive {sorted(expected - got)}, only hivesh {sorted(got - expected)}")
    print(f"{columns - different - folded} of {columns} columns in {writes} statements agree")
    print(f"{folded} have no source in Hive, whose optimizer put the constant of a WHERE in its place")
    return int(different > 0 or columns == 0)


if __name__ == "__main__":
    sys.exit(main())
