"""The installed wheel."""

import os
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

import pushdown

SCHEMA = "CREATE TABLE sales (day Date, shop UInt32) ENGINE = MergeTree ORDER BY day;"
RECENT = "SELECT shop FROM sales WHERE dateDiff('day', day, toDate('2026-03-10')) < 3"


class Module(unittest.TestCase):
    catalog = pushdown.Catalog.from_text(SCHEMA)

    def test_catalog(self) -> None:
        [sales] = self.catalog.relations
        self.assertEqual((sales.name, sales.primary_key, sales.columns[1].type), ("default.sales", ["day"], "UInt32"))

    def test_a_rewrite_reaches_the_key(self) -> None:
        rewritten = self.catalog.rewrite(RECENT)
        self.assertFalse(self.catalog.explain(RECENT).reads[0].primary_key)
        self.assertTrue(self.catalog.explain(rewritten.sql).reads[0].primary_key)
        self.assertEqual(self.catalog.rewrite(RECENT, pushdown.Profile(disable=rewritten.rules)).sql, RECENT)

    def test_profiles(self) -> None:
        profile = pushdown.Profile("26.3..26.7", {"use_primary_key": False})
        explained = self.catalog.explain("SELECT shop FROM sales WHERE day = today()", profile)
        self.assertEqual((explained.server_version, explained.reads[0].primary_key), ("26.3 to 26.7", False))

    def test_lint_and_diff(self) -> None:
        [finding] = self.catalog.lint("SELECT day FROM sales WHERE shop = %(shop)s")
        self.assertEqual((finding.code, finding.line, finding.column), ("no-index", 1, 29))
        with tempfile.TemporaryDirectory() as folder:
            old, new, query = (Path(folder, name) for name in ("old.sql", "new.sql", "q.sql"))
            old.write_text(SCHEMA)
            new.write_text(SCHEMA.replace("BY day", "BY shop"))
            query.write_text("SELECT day FROM sales WHERE shop = ?")
            self.assertEqual([one.file for one in pushdown.lint(query, schema=old).findings], [str(query)])
            self.assertEqual([one.effect for one in pushdown.diff(query, before=old, after=new)], ["better"])
            sarif = subprocess.run(["pushdown", "lint", "--format", "sarif", folder], capture_output=True)
            self.assertEqual(sarif.returncode, 1)
            Path(folder, "out").write_bytes(sarif.stdout)
            tools = Path(os.environ["TOOLS"])
            subprocess.run([tools / "bin/jsonschema", "-i", Path(folder, "out"), tools / "sarif.json"], check=True)

    def test_errors(self) -> None:
        with self.assertRaisesRegex(pushdown.Error, "did you mean `shop`") as caught:
            self.catalog.rewrite("SELECT\n shp FROM sales")
        self.assertEqual((caught.exception.line, caught.exception.column), (2, 2))
        self.assertRaises(pushdown.Error, pushdown.Profile, settings={"use_primary_ky": 0})
        self.assertRaises(pushdown.Error, pushdown.Profile, disable=["nosuch"])
        self.assertRaises(pushdown.Error, pushdown.Catalog.from_files, "nosuch.sql")

    def test_the_gil_is_released(self) -> None:
        """The call cannot read the pipe unless this thread runs meanwhile."""
        with tempfile.TemporaryDirectory() as folder:
            pipe = Path(folder, "schema.sql")
            os.mkfifo(pipe)
            loaded: list[pushdown.Catalog] = []
            reader = threading.Thread(target=lambda: loaded.append(pushdown.Catalog.from_files(pipe)), daemon=True)
            reader.start()
            time.sleep(0.1)
            pipe.write_text(SCHEMA)
            reader.join()
        self.assertEqual(len(loaded[0].relations), 1)

    def test_it_needs_no_other_library(self) -> None:
        package = Path(pushdown.__file__).parent
        for binary in (package / "bin/pushdown", *package.glob("_core*.so")):
            lines = subprocess.check_output(["ldd", binary], text=True).splitlines()
            outside = {line.split(".so")[0].strip() for line in lines if "=>" in line and str(package) not in line}
            self.assertLessEqual(outside, {"libc", "libm", "libdl", "libpthread", "libresolv", "libgcc_s", "libstdc++"})
