"""Takes one Iceberg table through random changes by hivesh and by Spark in turn.

After each step, hivesh, Spark and PyIceberg must all read the rows that a model has.
"""

import argparse
import sys
import tempfile
from contextlib import closing

from model import Model, Row
from pyiceberg.catalog.hive import HiveCatalog
from sharers import Hivesh, Spark


def rows_in(lines: list[str]) -> list[Row]:
    rows = (line.split("\t") for line in lines if line.startswith("row\t"))
    return [(int(number), word, int(amount)) for _, number, word, amount in rows]


def check(reader: str, got: list[Row], want: list[Row]) -> None:
    if sorted(got) != sorted(want):
        differing = set(got) ^ set(want)
        sys.exit(
            f"{reader} read {len(got)} rows of {len(want)}, and differs in {differing}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("metastore", help="such as thrift://localhost:9083")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    model, catalog = Model(options.seed), HiveCatalog("hive", uri=options.metastore)
    with (
        tempfile.TemporaryDirectory() as work,
        closing(Spark(options.metastore, work)) as spark,
    ):
        hivesh = Hivesh(options.metastore, work)
        create = "create table db.t (id int, word string, amount int) stored by iceberg"
        hivesh.run([f"create database db location '{work}/db'", create, model.insert()])
        for step in range(options.steps):
            writer = spark if step % 2 else hivesh
            statements = model.step(in_spark=writer is spark)
            print(type(writer).__name__, [text[:70] for text in statements], flush=True)
            writer.run(statements)
            check("hivesh", rows_in(hivesh.run([model.query()])), model.rows)
            check("Spark", rows_in(spark.run([model.query()])), model.rows)
            read = catalog.load_table("db.t").scan().to_arrow().to_pylist()
            check(
                "PyIceberg",
                [(r["id"], r["word"], r[model.amount]) for r in read],
                model.rows,
            )
        hivesh.run(["drop table db.t purge", "drop database db"])
    print(f"all three read the right rows after each of {options.steps} steps")


if __name__ == "__main__":
    main()
