"""The engines that share a table through a Hive metastore."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent


@dataclass
class Hivesh:
    metastore: str
    warehouse: str

    def run(self, statements: list[str]) -> list[str]:
        """Gives the lines that the statements print."""
        command = [
            str(SCRIPTS.parent / "bin/hivesh"),
            "-S",
            f"--hiveconf=hive.metastore.uris={self.metastore}",
            f"--hiveconf=hive.metastore.warehouse.dir={self.warehouse}",
            "-e",
            ";\n".join(statements),
        ]
        return subprocess.check_output(command, text=True).splitlines()


class Spark:
    """One spark-sql for the whole run, since it is slow to start."""

    def __init__(self, metastore: str, warehouse: str) -> None:
        self.log = Path(warehouse, "spark.log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [
                    str(SCRIPTS / "peers/iceberg-sql"),
                    warehouse,
                    "--conf=spark.sql.catalog.ice.cache-enabled=false",
                ],
                cwd=warehouse,
                env=os.environ | {"ICEBERG_METASTORE": metastore},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def run(self, statements: list[str]) -> list[str]:
        """Gives the lines that the statements print, among its prompts."""
        assert self.process.stdin and self.process.stdout
        statements = [*statements, "select upper('done')"]
        succeeded = self.successes() + len(statements) - 1
        self.process.stdin.writelines(f"{statement};\n" for statement in statements)
        self.process.stdin.flush()
        lines: list[str] = []
        for line in self.process.stdout:
            if line.strip() == "DONE":
                if self.successes() >= succeeded:
                    return lines
                break
            lines.append(line.rstrip("\n"))
        sys.exit(f"Spark failed in {statements}:\n{self.log.read_text()[-6000:]}")

    def successes(self) -> int:
        """It goes on after an error, and logs a time only after a success."""
        return self.log.read_text().count("Time taken:")

    def close(self) -> None:
        self.process.communicate()
