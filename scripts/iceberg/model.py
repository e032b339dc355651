"""The rows that a table should have, and random statements that change them."""

import random

Row = tuple[int, str, int]
WORDS = ["ant", "ape", "bee", "a/b c", "été"]
TRANSFORMS = ["bucket(3, id)", "truncate(1, word)", "word", "truncate(50, id)"]


class Model:
    """Each method changes the rows, and returns statements that do the same."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.rows: list[Row] = []
        self.last_id = 0
        self.amount = "amount"  # the third column's name
        self.has_spare = False  # a fourth column
        self.spec: list[str] = []
        self.in_spark = False

    def step(self, in_spark: bool) -> list[str]:
        self.in_spark = in_spark
        changes = [self.insert, self.delete, self.update, self.merge]
        others = [self.rename, self.add_or_drop, self.repartition, self.upkeep]
        first, second = self.random.sample(others, 2)
        return [*first(), *second(), self.properties(), self.random.choice(changes)()]

    def query(self) -> str:
        return f"select 'row', id, word, {self.amount} from db.t"

    def new_rows(self) -> list[Row]:
        first = self.last_id + 1
        self.last_id += self.random.randint(8, 30)
        ids = range(first, self.last_id + 1)
        return [(i, self.random.choice(WORDS), i % 13) for i in ids]

    def insert(self) -> str:
        new = self.new_rows()
        self.rows += new
        values = ", ".join(map(repr, new))
        return f"insert into db.t (id, word, {self.amount}) values {values}"

    def delete(self) -> str:
        rest = self.random.randrange(7)
        self.rows = [row for row in self.rows if row[0] % 7 != rest]
        return f"delete from db.t where id % 7 = {rest}"

    def update(self) -> str:
        rest, word = self.random.randrange(4), self.random.choice(WORDS)
        self.rows = [
            (i, word, n + 100) if i % 4 == rest else (i, w, n) for i, w, n in self.rows
        ]
        changes = f"word = '{word}', {self.amount} = {self.amount} + 100"
        return f"update db.t set {changes} where id % 4 = {rest}"

    def merge(self) -> str:
        matched = self.random.sample(self.rows, min(len(self.rows), 5))
        new = self.new_rows()
        self.rows = [(i, w, -n if (i, w, n) in matched else n) for i, w, n in self.rows]
        self.rows += new
        source = " union all ".join(
            f"select {i} as id, '{w}' as word, {n} as n" for i, w, n in matched + new
        )
        return (
            f"merge into db.t t using ({source}) s on t.id = s.id "
            f"when matched then update set {self.amount} = -s.n when not matched "
            f"then insert (id, word, {self.amount}) values (s.id, s.word, s.n)"
        )

    def properties(self) -> str:
        mode = self.random.choice(["copy-on-write", "merge-on-read", "merge-on-read"])
        modes = [
            f"'write.{verb}.mode'='{mode}'" for verb in ["delete", "update", "merge"]
        ]
        files = self.random.choice(["parquet", "orc"])  # PyIceberg reads no Avro rows
        modes.append(f"'write.format.default'='{files}'")
        return f"alter table db.t set tblproperties ({', '.join(modes)})"

    def rename(self) -> list[str]:
        old, self.amount = self.amount, f"amount{self.random.getrandbits(32)}"
        if self.in_spark:
            return [
                f"alter table db.t rename column {old} to {self.amount}",
                f"alter table db.t alter column {self.amount} type bigint",
            ]
        return [f"alter table db.t change {old} {self.amount} bigint"]

    def add_or_drop(self) -> list[str]:
        self.has_spare = not self.has_spare
        if self.has_spare:
            return [
                "alter table db.t add columns (spare string)",
                "update db.t set spare = word where id % 2 = 0",
            ]
        if self.in_spark:
            return ["alter table db.t drop column spare"]
        widening = self.rename()  # so that the column's type is known
        columns = f"id int, word string, {self.amount} bigint"
        return [*widening, f"alter table db.t replace columns ({columns})"]

    def repartition(self) -> list[str]:
        old = self.spec
        self.spec = [self.random.choice([t for t in TRANSFORMS if t not in old])]
        if not self.in_spark:
            return [f"alter table db.t set partition spec ({self.spec[0]})"]
        return [
            *(f"alter table db.t drop partition field {field}" for field in old),
            f"alter table db.t add partition field {self.spec[0]}",
        ]

    def upkeep(self) -> list[str]:
        if self.in_spark:
            return [
                "call system.rewrite_data_files('db.t', options => map('rewrite-all', 'true'))",
                "call system.rewrite_manifests('db.t')",
            ]
        return [
            "alter table db.t compact 'major'",
            "alter table db.t execute expire_snapshots retain last 2",
        ]
