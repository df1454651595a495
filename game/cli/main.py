"""Where the program starts."""

import io
import os
import sys
from collections.abc import Sequence

from game.cli.common import mention_house_rules, warn
from game.content.errors import ContentError

BAD_INPUT = 2


def main(args: Sequence[str] | None = None) -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console's code page may lack a scenario's letters
    words = sys.argv[1:] if args is None else args
    try:
        mention_house_rules(words)
        # Loading the commands and parsing would make the menu a third slower to appear.
        if not words:
            from game.ui.app import run

            run(None, None)
            sys.exit(0)
        from game.cli.commands import app

        app(args, prog_name="titanfield")
    except ContentError as error:
        from game.cli.importing import advice_to_import

        warn(str(error) if "import" in words[:1] else advice_to_import(error) or str(error))
        sys.exit(BAD_INPUT)
