#!/usr/bin/env python3
"""Times six TPC-H queries with hivesh and with Apache Hive, on one engine and one cluster. See docs/performance.md.

Run it within: scripts/cluster/cluster run hadoop yarn -- scripts/cluster/race.py mr tez
"""
from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(SCRIPTS / "bench"))

import check
import engines
import workloads

PEERS = {"mr": "hive3", "tez": "hive4"}
QUERIES = "q1,q3,q5,q6,q10,q12"
MOST = 1 / 3
MARK = "race.mark"


def script(workload: workloads.Workload, queries: list[workloads.Query]) -> str:
    """Both read the same text files. A first job, which is not timed, starts Tez's session."""
    tables = "".join(
        f"create external table {table} ({', '.join(f'{name} {kind}' for name, kind in workload.tables[table].items())})\n"
        f"{engines.STORED_AS['text']} location '/user/alice/tpch/{table}';\n" for table in workload.inputs)
    return (f"{tables}select r_name, count(*) from region group by r_name;\nset {MARK}=1;\n"
            + "".join(f"set {MARK};\n{query.hive};\n" for query in queries))


def run(command: list[str], text: str, environment: dict[str, str]) -> list[tuple[float, list[str]]]:
    """Returns each query's seconds, by the shell's own count, and its rows."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "race.hql").write_text(text)
        done = subprocess.run([*command, "--hiveconf", f"hive.metastore.warehouse.dir=/user/alice/{Path(folder).name}", "-f", "race.hql"],
                              cwd=folder, env={**os.environ, **environment, "HIVE_WORK": folder, "HOME": folder},
                              capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr[-3000:]}")
    answers = [chunk.splitlines() for chunk in done.stdout.split(f"{MARK}=1\n")[1:]]
    seconds = re.findall(r"Time taken: ([\d.]+) seconds", done.stderr)[-len(answers):]
    return [(float(taken), rows) for taken, rows in zip(seconds, answers, strict=True)]


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="+", choices=PEERS)
    parser.add_argument("--only", default=QUERIES, help="query names, with commas between")
    options = parser.parse_args()
    yarn = Path(os.environ["CLUSTER_DATA"], "yarn")
    environment = dict(line.split("=", 1) for line in (yarn / "env").read_text().splitlines()) | {
        "HADOOP_USER_NAME": "alice", "TZ": "UTC", "HIVE_JAVA_OPTS": "", "HIVE_HEAP": "2g",
        "HIVESH_PEERS": os.environ.get("HIVESH_PEERS", str(Path.home() / ".cache/hivesh-peers")),
        "XDG_CACHE_HOME": str(yarn.parent / "cache")}
    workload = workloads.load("tpch", Decimal(1), "text")
    queries = [query for query in workload.queries if query.name in options.only.split(",")]
    duckdb = engines.DuckDB(workload, yarn.parent / "duckdb", 300)
    duckdb.set_up()
    if subprocess.run([yarn / "cli", "fs", "-test", "-e", "/user/alice/tpch"], check=False).returncode:
        subprocess.run([yarn / "cli", "fs", "-put", workload.data / "text", "/user/alice/tpch"], check=True)
    text, slow = script(workload, queries), []
    for engine in options.engines:
        chosen = ["--hiveconf", f"hive.execution.engine={engine}"]
        # No query is repeated, and Hive 3 refuses the cache's folder as Hive 4 leaves it.
        uncached = ["--hiveconf", "hive.query.results.cache.enabled=false"]
        theirs = run([str(SCRIPTS / "peers" / PEERS[engine]), *chosen, *uncached], text, environment)
        ours = run([str(SCRIPTS.parent / "bin/hivesh"), *chosen, "--hiveconf", "hivesh.cluster=true"], text, environment)
        print(f"\n| {engine} | hivesh, seconds | {PEERS[engine]}, seconds | Ratio |\n|---|--:|--:|--:|")
        for query, (our_time, our_rows), (their_time, their_rows) in zip(queries, ours, theirs, strict=True):
            print(f"| {query.name} | {our_time:.1f} | {their_time:.1f} | {our_time / their_time:.2f} |", flush=True)
            if problem := check.difference(duckdb.expected(query), our_rows):
                return f"hivesh's answer to {query.name} on {engine} is wrong: {problem}"
            if problem := check.difference(duckdb.expected(query), their_rows):
                print(f"Hive's answer differs: {problem}", file=sys.stderr)
            if our_time > MOST * their_time:
                slow.append(f"{query.name} on {engine}")
    return f"these take over a third of Hive's time: {', '.join(slow)}" if slow else None


if __name__ == "__main__":
    sys.exit(main())
