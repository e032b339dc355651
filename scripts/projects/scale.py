#!/usr/bin/env python3
"""Times hivesh check and lineage on generated folders of 1,000 and 10,000 jobs, each over as many tables."""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SMALL, LARGE = 1_000, 10_000
MOST_SECONDS, MOST_GROWTH = 2, 12
TABLES_IN_A_FILE = 50
COLUMNS = "id bigint, user_id bigint, kind string, tags array<string>, amount decimal(16,2), n bigint"


def query(shape: int, a: str, b: str) -> str:
    """A job's query over two earlier tables, and any statements before it, up to the last semicolon."""
    day = "dt = '${dt}'"
    return [
        (
            f"select a.id, b.user_id, lower(a.kind), a.tags, coalesce(b.amount, a.amount), a.n + 1\n"
            f"from {a} a left join {b} b on a.id = b.id and b.{day} where a.{day}"
        ),
        (
            f"select max(id), user_id, kind, collect_set(kind), cast(sum(amount) as decimal(16,2)), count(*)\n"
            f"from {a} where {day} and user_id in (select user_id from {b} where {day}) group by user_id, kind"
        ),
        (
            f"select id, user_id, tag, tags, amount, n from {a} lateral view explode(tags) e as tag where {day}\n"
            f"union all select id, user_id, kind, tags, amount, n from {b} where {day}"
        ),
        (
            f"create temporary table latest as\n"
            f"with ranked as (select *, row_number() over (partition by id order by n desc) rn from {a} where {day})\n"
            f"select * from ranked where rn = 1;\nselect id, user_id, kind, tags, amount, n from latest"
        ),
    ][shape]


def generate(folder: Path, count: int) -> None:
    """Writes DDL files, a view over every tenth table, and a job for each table, under names that are in no useful order."""
    rng = random.Random(1)
    (folder / "ddl").mkdir(parents=True)
    (folder / "jobs").mkdir()
    (folder / "ddl/database.sql").write_text("create database if not exists dw;\n")
    for first in range(0, count, TABLES_IN_A_FILE):
        lines = ["use dw;"]
        for n in range(first, first + TABLES_IN_A_FILE):
            lines.append(f"create table if not exists t{n} ({COLUMNS}) partitioned by (dt string) stored as orc;")
            if n % 10 == 0:
                lines.append(f"create view if not exists v{n} as select * from t{n} where n > 0;")
        (folder / f"ddl/tables_{first}.sql").write_text("\n".join(lines) + "\n")
    for n, name in enumerate(rng.sample(range(count), count)):
        target = f"insert overwrite table t{n} partition (dt = '${{dt}}')\n"
        if n == 0:
            text = target + "select 1, 1, 'a', array('a'), 1, 1"
        else:
            a, b = (f"v{i}" if i % 10 == 0 else f"t{i}" for i in (rng.randrange(max(n - 5, 0), n), rng.randrange(n)))
            before, end, last = query(n % 4, a, b).rpartition(";\n")
            text = before + end + target + last
        (folder / f"jobs/job_{name}.hql").write_text(f"set mapreduce.job.name=job_{n};\nuse dw;\n{text};\n")


def measure(command: list[str]) -> tuple[float, float]:
    """The least elapsed and processor time of three runs, in seconds."""
    runs = []
    for _ in range(3):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        runs.append((time.monotonic() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return min(elapsed for elapsed, _ in runs), min(cpu for _, cpu in runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shell", default="bin/hivesh")
    parser.add_argument("--cpu", action="store_true", help="judge by processor time, as on a busy machine")
    parser.add_argument("--keep", type=Path, help="write the folders here, and leave them")
    args = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        top = args.keep or Path(scratch)
        for count in SMALL, LARGE:
            generate(top / str(count), count)
        for verb in "check", "lineage":
            command = [args.shell, verb, "--warehouse", ":temp:", "--hivevar", "dt=2024-03-01"]
            small, large = (measure([*command, str(top / str(count))]) for count in (SMALL, LARGE))
            for count, (elapsed, cpu) in (SMALL, small), (LARGE, large):
                print(f"{verb:8} {count:6,} jobs  {elapsed:6.2f} s elapsed  {cpu:6.2f} s of processor time")
            growth = large[args.cpu] / small[args.cpu]
            print(f"{verb:8} grows {growth:.1f} times")
            missed |= small[args.cpu] >= MOST_SECONDS or growth > MOST_GROWTH
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
