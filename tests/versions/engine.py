"""The ClickHouse of one version, from chDB's wheel. A wheel exports no C interface, so only Python can load it.

usage: engine.py VERSION
Answers each line of JSON on standard input, {"sql", "format"}, with one line, {"text", "rows_read"} or {"error"}.
"""

import contextlib
import importlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

WHEELS = dict(line.split() for line in Path(__file__).with_name("engines.txt").read_text().splitlines())
CACHE = Path.home() / ".cache/pushdown/wheels"

# The clusters of the embedded engine. A replica at the server's own port is the server itself.
SHARD = "<shard><replica><host>127.0.0.1</host><port>{port}</port></replica></shard>"
CONFIG = (
    "<clickhouse><tcp_port>{port}</tcp_port>"
    f"<remote_servers><local>{SHARD}</local><pair>{SHARD}{SHARD}</pair></remote_servers></clickhouse>"
)


def install(version: str) -> Path:
    """Returns the folder of the engine's module. The Python around it is left unused, as it needs pandas."""
    if version not in WHEELS:
        sys.exit(f"engines.txt has no wheel for ClickHouse {version}")
    folder = CACHE / f"{WHEELS[version]}-{sys.implementation.cache_tag}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:  # so that it appears whole or not at all
            target = Path(scratch, "wheel")
            pip = [sys.executable, "-m", "pip", "install", "-qq", "--no-deps", "--only-binary=:all:"]
            subprocess.run([*pip, "--target", target, WHEELS[version]], check=True, stdout=sys.stderr)
            target.rename(folder)
    return folder / "chdb"


class Engine:
    """A connection to a throw-away database. A statement that the engine refuses raises RuntimeError."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def run(self, sql: str, output: str = "TSV") -> Any:
        try:
            return self._connection.query(sql, output)
        except RuntimeError:
            self._connection.query("SELECT 1", "TSV")  # or rows from before the failure would open the next result
            raise

    def refusal(self, sql: str) -> str:
        """Why the engine refuses a statement that fails before its first row, if at all."""
        try:
            self._connection.query(sql, "Null")
        except RuntimeError as refused:
            return str(refused)
        return ""

    def text(self, sql: str, output: str = "TSV") -> str:
        return str(self.run(sql, output).bytes().decode(errors="backslashreplace"))


@contextlib.contextmanager
def open_engine(version: str) -> Iterator[Engine]:
    """A process can load one version only."""
    folder = install(version)
    sys.path.insert(0, str(folder))
    with contextlib.chdir(folder):
        module = importlib.import_module("_chdb")
    # The port is held, so that the clusters can never name somebody's server.
    with tempfile.TemporaryDirectory(prefix="pushdown-") as data, socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        config = Path(data, "config.xml")
        config.write_text(CONFIG.format(port=held.getsockname()[1]))
        with contextlib.closing(module.connect(f"file:{data}/db?config-file={config}")) as connection:
            engine = Engine(connection)
            if not (loaded := engine.text("SELECT version()")).startswith(f"{version}."):
                sys.exit(f"{WHEELS[version]} holds ClickHouse {loaded.strip()}, not {version}")
            yield engine


def serve(engine: Engine, requests: Iterable[str]) -> None:
    for line in requests:
        request = json.loads(line)
        try:
            result = engine.run(request["sql"], request["format"])
            answer = {"text": result.bytes().decode(errors="backslashreplace"), "rows_read": result.storage_rows_read()}
        except RuntimeError as refusal:
            answer = {"error": str(refusal)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    # The engine would read standard input for further rows of an INSERT.
    with os.fdopen(os.dup(0)) as lines, Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), 0)
        with open_engine(sys.argv[1]) as opened:
            serve(opened, lines)
