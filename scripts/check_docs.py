"""Checks that the pages' code samples match their sources, and that their links lead somewhere.

A sample follows the line `<!-- sample: PATH -->`, for a whole file, or `<!-- sample: PATH#NAME -->`
for what lies between the comments `[begin NAME]` and `[end NAME]`. PATH starts at the repository's
root. Every block of C++ or Python must be a sample.
"""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(
    r"^(?:<!-- sample: (?P<sample>\S+) -->\n)?```(?P<language>.*)\n(?P<code>(?:.*\n)*?)```$",
    re.MULTILINE,
)
MARKER = re.compile(r"^ *(?://|#) \[(?:begin|end) \w+\]\n", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)(?P<path>[^)#]*)(?:#(?P<anchor>[^)]*))?\)")
CODE_LANGUAGES = {"c", "c++", "cpp", "cuda", "py", "python"}


def cut(sample: str) -> str | None:
    """The text of `PATH` or `PATH#NAME`, if there is one."""
    path, _, name = sample.partition("#")
    if not (ROOT / path).is_file():
        return None
    text = (ROOT / path).read_text()
    if name:
        name = re.escape(name)
        part = re.search(rf"\[begin {name}\]\n(.*?\n) *(?://|#) \[end {name}\]", text, re.DOTALL)
        if part is None:
            return None
        text = part[1]
    return textwrap.dedent(MARKER.sub("", text))


def refreshed(block: re.Match[str]) -> str:
    code = cut(block["sample"]) if block["sample"] else None
    if code is None:
        return block[0]
    return f"<!-- sample: {block['sample']} -->\n```{block['language']}\n{code}```"


def sample_problems(text: str) -> Iterator[str]:
    for block in BLOCK.finditer(text):
        sample = block["sample"]
        if sample is None:
            if block["language"] in CODE_LANGUAGES:
                yield f"this code names no source file: {block['code'][:40]!r}"
        elif cut(sample) is None:
            yield f"there is no sample {sample}"
        elif cut(sample) != block["code"]:
            yield f"differs from {sample}; run python3 scripts/check_docs.py --fix"


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def link_problems(page: Path, text: str) -> Iterator[str]:
    for link in LINK.finditer(re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text))):
        target = page.parent / link["path"] if link["path"] else page
        if not target.exists():
            yield f"links to {link['path']}, which does not exist"
        elif link["anchor"] and target.suffix == ".md" and link["anchor"] not in anchors(target):
            yield f"links to the heading {link['anchor']}, which {target.name} does not have"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="copy the samples into the pages")
    fix = parser.parse_args().fix

    status = 0
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]):
        text = page.read_text()
        if fix and (fresh := BLOCK.sub(refreshed, text)) != text:
            page.write_text(text := fresh)
        for problem in (*sample_problems(text), *link_problems(page, text)):
            print(f"{page.relative_to(ROOT)}: {problem}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
