"""The `pushdown` command, which is a program of its own in the wheel."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.execv(Path(__file__).with_name("bin") / "pushdown", ["pushdown", *sys.argv[1:]])


if __name__ == "__main__":
    main()
