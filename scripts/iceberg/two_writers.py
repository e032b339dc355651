"""Has hivesh and PyIceberg write one table at once through a Hive metastore, and checks that no commit is lost."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyiceberg.catalog.hive import HiveCatalog
from pyiceberg.exceptions import CommitFailedException
from sharers import Hivesh

ROUNDS = 10


def append(catalog: HiveCatalog) -> None:
    done = 0
    while done < ROUNDS:
        try:
            catalog.load_table("default.shared").append(
                pa.table({"who": ["pyiceberg"], "n": [1]})
            )
            done += 1
        except CommitFailedException:
            continue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("metastore", help="such as thrift://localhost:9083")
    metastore = parser.parse_args().metastore
    catalog = HiveCatalog("hive", uri=metastore)
    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor() as pool:
        hivesh = Hivesh(metastore, work)
        layout = f"partitioned by spec (who) stored by iceberg location '{work}/t'"
        hivesh.run([f"create table shared (who string, n bigint) {layout}"])
        other = pool.submit(append, catalog)
        changes = [
            "insert into shared values ('hivesh', 0)",
            "update shared set n = n + 1 where who = 'hivesh'",
        ]
        hivesh.run(changes * ROUNDS)
        other.result()
        got = hivesh.run(
            ["select who, count(*), sum(n) from shared group by who order by who"]
        )
        rows = catalog.load_table("default.shared").scan().to_arrow().num_rows
        hivesh.run(["drop table shared purge"])
    want = [
        f"hivesh\t{ROUNDS}\t{ROUNDS * (ROUNDS + 1) // 2}",
        f"pyiceberg\t{ROUNDS}\t{ROUNDS}",
    ]
    if got != want or rows != 2 * ROUNDS:
        sys.exit(f"hivesh read {got}, not {want}, or PyIceberg read {rows} rows")
    print("no commit was lost")


if __name__ == "__main__":
    main()
