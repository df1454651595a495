"""The manual's examples run, and its lists are whole."""

import re
from pathlib import Path

import pytest
from msgspec import inspect

from game import catalog, limits
from game.content.formats.fields import type_of, unwrapped

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = {
    f"{page}-{number}": example
    for page in ("files", "house-rules")
    for number, example in enumerate(
        re.findall(r"```toml\n(format.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.S)
    )
}


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_each_example_passes_check(example, tmp_path, command):
    (tmp_path / "example.toml").write_text(example, "utf-8")
    assert "good" in command("check", tmp_path / "example.toml").out


def keys_in(kind):
    kind, _ = unwrapped(kind)
    if isinstance(kind, inspect.StructType):
        return {key for field in kind.fields for key in (field.encode_name, *keys_in(field.type))}
    inner = getattr(kind, "value_type", None) or getattr(kind, "item_type", None)
    return keys_in(inner) if inner else set()


@pytest.mark.parametrize("ruleset", catalog.rulesets().values(), ids=catalog.rulesets())
def test_every_key_of_the_profiles_is_listed(ruleset):
    section = (DOCS / "profiles.md").read_text("utf-8").split(f"## {ruleset.id}\n")[1].split("\n## ")[0]
    assert keys_in(type_of(ruleset.profiles_schema)) - set(re.findall(r"`(\w+)`", section)) == set()


def test_every_limit_is_stated():
    stated = set(re.findall(r"\d[\d,]*\d|\d", (DOCS / "files.md").read_text("utf-8").split("## Limits")[1]))
    for name, limit in vars(limits).items():
        if name.startswith(("MOST", "LONGEST", "DEEPEST", "LARGEST")):
            assert f"{limit // limits.MEGABYTE if name.startswith('LARGEST') else limit:,}" in stated, name
