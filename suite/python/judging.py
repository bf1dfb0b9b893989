"""What the hidden checks share. They run in the project; $ORIGINAL is the project as it started."""

import configparser
import difflib
import json
import os
import subprocess
import tomllib
from pathlib import Path


def texts(path):
    """The file before and after the task."""
    return Path(os.environ["ORIGINAL"], path).read_text(), Path(path).read_text()


def parsed(path):
    """A configuration file's data before and after the task."""
    parsers = {".json": json.loads, ".toml": tomllib.loads, ".yml": _yaml}
    return tuple(map(parsers.get(Path(path).suffix, _ini), texts(path)))


def added(path, may_lose=0):
    """The new lines of a document that lost at most `may_lose` of its old ones."""
    before, after = ([line.rstrip() for line in text.splitlines() if line.strip()] for text in texts(path))
    opcodes = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    changes = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    lost = [line for start, end, _, _ in changes for line in before[start:end]]
    assert len(lost) <= may_lose, f"{path} lost {lost}"
    return "\n".join(line for _, _, start, end in changes for line in after[start:end])


def run(*command, stdin=""):
    """The output of a command that must succeed."""
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def _yaml(text):
    import yaml  # Only a check that reads YAML needs PyYAML.

    return yaml.safe_load(text)


def _ini(text):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}
