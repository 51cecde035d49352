"""The l2s-teach command."""

import argparse
from pathlib import Path


def main() -> None:
    """Run the command that the arguments name."""
    from l2s_teach import course

    parser = argparse.ArgumentParser(prog="l2s-teach")
    commands = parser.add_subparsers(required=True)
    refresh = commands.add_parser("refresh")
    refresh.add_argument("notebooks", nargs="+", type=Path)
    for path in parser.parse_args().notebooks:
        course.refresh(path)
