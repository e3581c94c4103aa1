"""`lint --dbt` on what the real dbt-clickhouse leaves after it has run against a real server."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import pushdown

ENGINE = Path.home() / ".cache/pushdown/chdb-26.7.3/libchdb.so"
# clickhouse-local listens for as long as its script runs.
SERVE = """
import ctypes, sys
script = "SYSTEM START LISTEN HTTP; SELECT sleepEachRow(1) FROM numbers(600) SETTINGS max_block_size = 1 FORMAT Null"
words = [word.encode() for word in ("clickhouse", "--query=" + script, *sys.argv[2:])]
ctypes.CDLL(sys.argv[1]).chdb_query_cmdline(len(words), (ctypes.c_char_p * len(words))(*words))
"""


def ask(port: int, sql: str) -> str:
    with urllib.request.urlopen(f"http://127.0.0.1:{port}", sql.encode()) as reply:
        return str(reply.read().decode())


@contextlib.contextmanager
def server(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = [f"--path={folder}", "--listen_host=127.0.0.1", f"--http_port={port}"]
    with subprocess.Popen([sys.executable, "-c", SERVE, ENGINE, *options], stdin=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                with contextlib.suppress(OSError):
                    ask(port, "SELECT 1")
                    break
                time.sleep(0.1)
            yield port
        finally:
            process.kill()


def places(report: pushdown.Report) -> list[str]:
    return [f"{Path(one.file).name}:{one.line}:{one.column} {one.code}" for one in report.findings]


class Dbt(unittest.TestCase):
    def test_a_project(self) -> None:
        with tempfile.TemporaryDirectory() as scratch, server(Path(scratch, "data")) as port:
            project = Path(shutil.copytree(Path(__file__).parent.parent / "dbt", Path(scratch, "shop")))
            raw = project / "raw.sql"

            def dbt(*words: str) -> None:
                command = [f"{os.environ['TOOLS']}/bin/dbt", "--quiet", *words]
                subprocess.run(command, cwd=project, env={**os.environ, "SHOP_PORT": str(port)}, check=True)

            for statement in raw.read_text().splitlines():
                ask(port, statement)
            expected = [
                "one_buyer.sql:1:57 rewritable",
                "clean.sql:2:13 alias-captures-filter",
                "feed.sql:4:1 join-in-materialized-view",
                "strangers.sql:5:7 outer-join-pads-defaults",
                "total.sql:6:5 replaced-rows-counted",
            ]
            dbt("compile")
            self.assertEqual(places(pushdown.lint(dbt=project, schema=raw)), expected)
            self.assertEqual(places(pushdown.lint(project)), expected)

            ask(port, "INSERT INTO raw.sales VALUES ('2026-03-01', 12, 7, 100)")
            dbt("run")
            dbt("docs", "generate")
            self.assertEqual(places(pushdown.lint(dbt=project, schema=raw)), expected)
            # The catalog has the columns of the sources, and not their engines.
            self.assertEqual(places(pushdown.lint(dbt=project)), [one for one in expected if "feed" not in one])
            live = ["pushdown", "lint", "--server", f"http://127.0.0.1:{port}", "--dbt", "."]
            self.assertIn("models/feed.sql:4:1", subprocess.run(live, cwd=project, capture_output=True).stdout.decode())

            # The one sale is of till 12 and of a stranger, and the model with those findings has lost it.
            self.assertEqual(ask(port, "SELECT count() FROM shop.strangers"), "0\n")
            self.assertEqual(ask(port, "SELECT count() FROM shop.strangers_with_nulls"), "1\n")
