"""Prints, as JSON, the installed version of each package named on the command line."""

import json
import sys
from importlib import metadata


def describe(package: str) -> str:
    try:
        return f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        return f"{package} NOT INSTALLED"


if __name__ == "__main__":
    print(json.dumps([describe(package) for package in sys.argv[1:]]))
