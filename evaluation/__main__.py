"""Print the accuracy figures. Usage: python -m evaluation MIRROR CASES"""

import sys
from datetime import date
from pathlib import Path

from bot.catalogue.build import build
from bot.sources.load import read_mirror
from evaluation import merges, posts, questions, replay, search, stages, summaries, upgrades


def main(mirror: Path, cases: Path) -> None:
    facts = read_mirror(mirror)
    catalogue = build(facts, date.max)
    for rows in (
        stages.measure(facts, catalogue),
        search.measure(catalogue, cases),
        questions.measure(catalogue, cases),
        posts.measure(facts, cases),
        summaries.measure(catalogue),
        merges.measure(facts, catalogue, cases),
        upgrades.measure(catalogue, cases),
        replay.measure(weeks) if (weeks := cases.parent / "replay").is_dir() else (),
    ):
        for label, right, total in rows:
            print(f"{label:<64}{right:>5} / {total:<5}{right / max(total, 1):>7.1%}")
        print()


if __name__ == "__main__":
    folders = [Path(name) for name in sys.argv[1:]]
    if len(folders) != 2 or not all(folder.is_dir() for folder in folders):
        sys.exit("Give two folders: make eval MIRROR=path/to/mirror CASES=path/to/cases")
    main(*folders)
