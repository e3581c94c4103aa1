"""usage: create_environment.py FOLDER PACKAGE...

Installs packages of conda-forge in a folder, on a machine that has no micromamba.
"""

import asyncio
import sys

import rattler


async def create(folder, packages):
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


asyncio.run(create(sys.argv[1], sys.argv[2:]))
