import json

import pytest

from game import catalog
from game.content.errors import ContentError
from game.coverage import write_table
from tests.coverage.scenes import bare


def test_a_table_whose_keys_an_editor_sorted_is_refused_as_a_changed_table(tmp_path):
    table, path = bare(), tmp_path / "sorted.json"
    table.place("reaver", 0, (20, 30))
    write_table(path, table)
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True, indent=2))
    with pytest.raises(ContentError, match="the table is damaged"):
        catalog.open_table(path)
