"""Prints, as JSON, the installed version of each package named on the command line, or null."""

import json
import sys
from importlib import metadata


def version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


if __name__ == "__main__":
    print(json.dumps([version(package) for package in sys.argv[1:]]))
