"""Times `pushdown lint --dbt` on made-up projects of two sizes, and sqlfluff on the same compiled files.

usage: measure.py PUSHDOWN SQLFLUFF
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LAYERS = 5
SQLFLUFF_FILES = 100  # it takes minutes for all of them, and lints each file by itself
COLUMNS = "day, account, country, cents, units"
SHAPES = [
    "SELECT day, account, lower(country) AS country, cents, units\nFROM {a}\nWHERE day >= today() - {n}\n",
    "WITH totals AS (\n    SELECT account, sum(cents) AS spent, max(day) AS seen\n    FROM {b}\n"
    "    WHERE units > {n}\n    GROUP BY account\n)\nSELECT a.day AS day, a.account AS account, a.country AS country,\n"
    "    a.cents + coalesce(t.spent, 0) AS cents, if(t.seen IS NULL, 0, a.units) AS units\nFROM {a} AS a\n"
    "LEFT JOIN totals AS t ON t.account = a.account\nWHERE a.day < today()\n",
    "SELECT day, account, country, sum(cents) AS cents, toInt64(count()) AS units\nFROM {a}\n"
    "WHERE country IN ('de', 'fr') AND account % {n} = 0\nGROUP BY day, account, country\n",
    f"SELECT {COLUMNS}\nFROM {{a}}\nWHERE toYYYYMM(day) = 202603\nUNION ALL\n"
    f"SELECT {COLUMNS}\nFROM {{b}}\nWHERE dateDiff('day', day, today()) < {{n}}\n",
    "SELECT day, account, country, cents,\n    sum(units) OVER (PARTITION BY account ORDER BY day) AS units\n"
    "FROM {a}\nWHERE account != {n}\n",
]
TABLE = {"materialized": "table", "order_by": ["day", "account"], "partition_by": "toYYYYMM(day)"}


def write_project(folder: Path, models: int) -> None:
    """Each model reads one or two of the layer below. Two in five are tables, and the rest views."""
    chance = random.Random(models)
    width = models // LAYERS
    nodes = {}
    for name in ("models", "target/compiled"):
        (folder / name).mkdir(parents=True)
    for i in range(models):
        shape, number = chance.choice(SHAPES), chance.randrange(2, 90)
        a, b = (f"m{(i // width - 1) * width + chance.randrange(width)}" if i >= width else "raw" for _ in "ab")
        raw = shape.format(a=f"{{{{ ref('{a}') }}}}", b=f"{{{{ ref('{b}') }}}}", n=number)
        compiled = shape.format(a=f"`d`.`{a}`", b=f"`d`.`{b}`", n=number)
        (folder / f"models/m{i}.sql").write_text(raw)
        (folder / f"target/compiled/m{i}.sql").write_text(compiled)
        nodes[f"model.p.m{i}"] = {
            "resource_type": "model",
            "schema": "d",
            "name": f"m{i}",
            "original_file_path": f"models/m{i}.sql",
            "config": TABLE if chance.random() < 0.4 else {"materialized": "view"},
            "raw_code": raw,
            "compiled_code": compiled,
        }
    (folder / "target/manifest.json").write_text(json.dumps({"nodes": nodes}))
    columns = "day Date, account UInt64, country String, cents Int64, units Int64"
    (folder / "raw.sql").write_text(f"CREATE TABLE d.raw ({columns}) ENGINE = MergeTree ORDER BY (day, account)")


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return time.perf_counter() - start, done.stdout


def main() -> None:
    pushdown, sqlfluff = (str(Path(word).absolute()) for word in sys.argv[1:])
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        for models in (1000, 10000):
            folder = Path(scratch, str(models))
            write_project(folder, models)
            seconds[models], out = min(timed([pushdown, "lint", "--schema=raw.sql", "--dbt=."], folder) for _ in "123")
            if "[unreadable]" in out:
                sys.exit(f"some models were not read:\n{out[:2000]}")
            print(f"pushdown, {models} models: {seconds[models]:.2f} s, {out.splitlines()[-1]}")
        files = [f"target/compiled/m{i}.sql" for i in range(0, 1000, 1000 // SQLFLUFF_FILES)]
        theirs, _ = timed([sqlfluff, "lint", "--dialect=clickhouse", "--processes=0", *files], Path(scratch, "1000"))
    print(f"sqlfluff, {len(files)} of the 1000: {theirs:.1f} s")
    print(f"ten times the models take {seconds[10000] / seconds[1000]:.1f} times as long (target: about 10)")
    print(f"for each model, sqlfluff takes {theirs / len(files) / (seconds[1000] / 1000):.0f} times as long")


if __name__ == "__main__":
    main()
