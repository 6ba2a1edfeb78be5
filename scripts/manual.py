"""Writes the manual pages. Usage: gputrace help --json | manual.py docs/commands.md FOLDER

Names and options come from the tool. A command's description is its section of the document, and
the document's other sections make up gputrace(1).
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def literal(text: str) -> str:
    for plain, escaped in [("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("^", r"\(ha"),
                           ("~", r"\(ti")]:
        text = text.replace(plain, escaped)
    return r"\&" + text


def prose(text: str) -> str:
    text = re.sub(r"\[([^]]+)\]\(([^)]+)\)", r"\1 (\2)", " ".join(text.split()))
    return re.sub(r"`([^`]+)`", r"\\fB\\%\1\\fR", literal(text))


def example(lines: list[str]) -> list[str]:
    return [".IP", ".EX", *map(literal, lines), ".EE"]


def blocks(markdown: str) -> Iterator[str]:
    """Knows paragraphs, indented code, flat lists and tables of two columns."""
    for block in filter(None, markdown.strip("\n").split("\n\n")):
        lines = block.splitlines()
        if block.startswith("    "):
            yield from example([line[4:] for line in lines])
        elif block.startswith("|"):
            for row in lines[2:]:
                term, meaning = row.strip("|").split("|", 1)
                yield from (".TP", prose(term), prose(meaning))
        elif block.startswith("- "):
            for item in block[2:].split("\n- "):
                yield from (r".IP \(bu 2", prose(item))
        else:
            yield from (".PP", prose(block))


def head(name: str, version: str, summary: str, usage: str) -> list[str]:
    return [f'.TH {name.upper()} 1 "" "gputrace {version}" "User Commands"', ".nh", ".ad l",
            ".SH NAME", rf"{name} \- {summary}", ".SH SYNOPSIS", prose(usage)]


def command_page(command: dict[str, Any], version: str, description: str) -> Iterator[str]:
    name = command["name"]
    yield from head(f"gputrace-{name}", version, command["summary"],
                    f"`gputrace {name}` [OPTIONS] {command['operands']}")
    yield from (".SH DESCRIPTION", *blocks(description), ".SH OPTIONS")
    for option in [*command["options"],
                   {"name": "help", "letter": "h", "value": None, "help": "print a summary"}]:
        letter = f"`-{option['letter']}`, " if option["letter"] else ""
        yield from (".TP", prose(f"{letter}`--{option['name']}` {option['value'] or ''}"),
                    prose(option["help"]))
    yield from (".SH EXAMPLE", *example([command["example"]]), ".SH SEE ALSO", ".BR gputrace (1)")


def main_page(tool: dict[str, Any], general: dict[str, str]) -> Iterator[str]:
    yield from head("gputrace", tool["version"], tool["summary"], "`gputrace` COMMAND [OPTIONS]")
    yield ".SH COMMANDS"
    for command in tool["commands"]:
        yield from (".TP", prose(f"`gputrace-{command['name']}`(1)"), prose(command["summary"]))
    for title, text in general.items():
        yield from (f".SH {title.upper()}", *blocks(text))
    yield from (".SH SEE ALSO", prose("The whole manual is in `share/doc/gputrace/docs`."))


def main(document: Path, folder: Path) -> None:
    tool = json.load(sys.stdin)
    _, *parts = re.split(r"^## (.+)\n", document.read_text(encoding="utf-8"), flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2]))
    folder.mkdir(parents=True, exist_ok=True)
    for command in tool["commands"]:
        name = command["name"]
        lines = command_page(command, tool["version"], sections.pop(name, command["summary"]))
        (folder / f"gputrace-{name}.1").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "gputrace.1").write_text("\n".join(main_page(tool, sections)) + "\n",
                                       encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
