"""How much a file may hold. Each is far above real use, and docs/files.md states them all."""

MEGABYTE = 2**20

LARGEST_FILE = 256 * MEGABYTE  # a save, or a list or map to import
LARGEST_TOML = 8 * MEGABYTE
LARGEST_UNZIPPED = 64 * MEGABYTE
LONGEST_PICTURE_SIDE = 16_384
MOST_PIXELS = 150_000_000
DEEPEST_NESTING = 64
MOST_ELEMENTS = 500_000  # of XML, in a list to import
MOST_SELECTIONS = 10_000
MOST_WALL_POINTS = 100_000  # in a map to import
MOST_FILES = 1000  # in one of the player's folders

MOST_UNITS = 200  # in an army
MOST_MODELS_IN_UNIT = 100
MOST_MODELS = 2000  # in a battle
MOST_WEAPONS = 40  # on a model
MOST_TERRAIN = 2000
MOST_POLYGON_POINTS = 200
MOST_OBJECTIVES = 20
MOST_DICE = 100  # in an expression
MOST_SIDES = 100
LONGEST_NAME = 80
LONGEST_PROSE = 100_000
