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


def statements(script: Path) -> list[str]:
    """Lists those that may write. A statement ends with a line that ends in a semicolon."""
    text = re.sub(r"(?m)^--.*\n", "", script.read_text())
    parts = (part.strip() for part in re.split(r"(?m);$", text))
    return [part for part in parts if part and not re.match(r"(?i)(select|show|desc|explain)", part)]


def record(hive: str, script: Path, data: Path) -> str:
    with tempfile.TemporaryDirectory() as work:
        short = Path(work, "script.hql")
        short.write_text("".join(statement + ";\n" for statement in statements(script)))
        command = [hive, "--hiveconf", HOOK, "--hiveconf", "hive.cli.errors.ignore=true", "-f", str(short)]
        command += ["--hiveconf", "hive.stats.autogather=false", "--hiveconf", "hive.auto.convert.join=false"]  # only quicker
        command += ["--hivevar", f"data={data}", "--hivevar", f"tmp={work}/files"]
        environment = {**os.environ, "HIVE_WORK": work}
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout
