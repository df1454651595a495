"""Draw every sprite in both side colours, large and at play size: `python tools/art_sheet.py OUT.png [PATTERN]`."""

import argparse
import math
from pathlib import Path

import pygame

from game.content.paths import assets_dir
from game.ui.board.sprites import art

ART = assets_dir() / "art"
GROUND = "#4a4433"
LARGE = 150
CELL_WIDTH, CELL_HEIGHT = 2 * LARGE + 70, LARGE + 22
COLUMNS = 5
PLAY_SIZES = dict.fromkeys(
    ("marine", "terminator", "guardsman", "ork", "guardian", "guard", "veteran", "kommando", "blast"), 24
) | {"stand": 36}


def draw_sheet(paths: list[Path]) -> pygame.Surface:
    sheet = pygame.Surface((COLUMNS * CELL_WIDTH, math.ceil(len(paths) / COLUMNS) * CELL_HEIGHT))
    sheet.fill(GROUND)
    font = pygame.font.Font(None, 20)
    for index, path in enumerate(paths):
        left, top = index % COLUMNS * CELL_WIDTH, index // COLUMNS * CELL_HEIGHT
        play_size = PLAY_SIZES.get(path.stem.split("-")[0], 60)
        for side in (0, 1):
            sheet.blit(art(path.stem, LARGE, side), (left + side * LARGE, top))
            sheet.blit(art(path.stem, play_size, side), (left + 2 * LARGE + 4, top + 10 + side * 70))
        sheet.blit(font.render(path.stem, True, "white"), (left + 6, top + LARGE + 2))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the PNG to write")
    parser.add_argument("pattern", nargs="?", default="*", help="sprite names to draw, such as 'weapon-*'")
    arguments = parser.parse_args()
    paths = sorted(path for path in ART.glob("*.svg") if Path(path.stem).match(arguments.pattern or "*"))
    if not paths:
        parser.error(f"no sprite in {ART} matches {arguments.pattern!r}")
    pygame.font.init()
    sheet = draw_sheet(paths)
    try:
        pygame.image.save(sheet, arguments.output)
    except (OSError, pygame.error) as error:
        parser.error(f"cannot write {arguments.output}: {error}")


if __name__ == "__main__":
    main()
