"""Draw every sprite in both side colours, large and at play size: `python tools/art_sheet.py OUT.png [PATTERN]`."""

import argparse
import io
import math
from pathlib import Path

import pygame

ART = Path(__file__).resolve().parent.parent / "assets" / "art"
SIDES = ("#4a90e2", "#ec7a2c")
GROUND = "#4a4433"
LARGE = 150
CELL_WIDTH, CELL_HEIGHT = 2 * LARGE + 70, LARGE + 22
COLUMNS = 5
INFANTRY = {"marine", "terminator", "guardsman", "ork", "guardian"}


def render(path: Path, side: str, size: int) -> pygame.Surface:
    colour = pygame.Color(side)
    shades = {
        "#ff00ff": colour,
        "#ff88ff": colour.lerp("white", 0.4),
        "#880088": colour.lerp("black", 0.45),
        "#440044": colour.lerp("black", 0.7),
    }
    text = path.read_text(encoding="utf-8")
    for placeholder, shade in shades.items():
        text = text.replace(placeholder, f"#{shade.r:02x}{shade.g:02x}{shade.b:02x}")
    return pygame.image.load_sized_svg(io.BytesIO(text.encode()), (size, size))


def draw_sheet(paths: list[Path]) -> pygame.Surface:
    sheet = pygame.Surface((COLUMNS * CELL_WIDTH, math.ceil(len(paths) / COLUMNS) * CELL_HEIGHT))
    sheet.fill(GROUND)
    font = pygame.font.Font(None, 20)
    for index, path in enumerate(paths):
        left, top = index % COLUMNS * CELL_WIDTH, index // COLUMNS * CELL_HEIGHT
        play_size = 24 if path.stem.split("-")[0] in INFANTRY else 60
        for place, side in enumerate(SIDES):
            sheet.blit(render(path, side, LARGE), (left + place * LARGE, top))
            sheet.blit(render(path, side, play_size), (left + 2 * LARGE + 4, top + 10 + place * 70))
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
