"""A table's picture. It is kept as text inside the scenario, so that it goes wherever the scenario goes."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from game.content.errors import ContentError
from game.limits import LONGEST_PICTURE_SIDE, MEGABYTE, MOST_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP")
_KEPT_SIDE, _KEPT_BYTES = 4096, 2 * MEGABYTE
_QUALITIES = (88, 75, 60)
_UNDER_CLEAR_PIXELS = (24, 24, 26)
_TOO_LARGE = f"a picture may have {LONGEST_PICTURE_SIDE:,} pixels a side, and {MOST_PIXELS:,} in all"


def decoded_picture(data: str, longest: int = _KEPT_SIDE) -> "Image":
    """In RGB, with no side longer than this. Raises ContentError, and for one that is too large before decoding it."""
    from PIL import Image

    with _clear_errors():
        picture: Image.Image = Image.open(io.BytesIO(_bytes_of(data)), formats=_FORMATS)
        width, height = picture.size
        if max(width, height) > LONGEST_PICTURE_SIDE or width * height > MOST_PIXELS:
            raise ContentError(f"the picture is {width:,} by {height:,}: {_TOO_LARGE}")
        if picture.mode != "RGB":
            picture = picture.convert("RGBA")
        picture.thumbnail((longest, longest), Image.Resampling.BICUBIC, reducing_gap=1.5)
        picture.load()
    if picture.mode == "RGB":
        return picture
    ground = Image.new("RGB", picture.size, _UNDER_CLEAR_PIXELS)
    ground.paste(picture, mask=picture)
    return ground


def packed(picture: "Image") -> str:
    """As a JPEG that is small enough for every save to carry."""
    while True:
        for quality in _QUALITIES:
            picture.save(file := io.BytesIO(), "JPEG", quality=quality)
            if file.tell() <= _KEPT_BYTES:
                return base64.b64encode(file.getvalue()).decode()
        picture = picture.resize((max(1, picture.width * 3 // 4), max(1, picture.height * 3 // 4)))


@lru_cache(maxsize=16)
def picture_fault(data: str) -> str:
    """Why it cannot be drawn, or nothing."""
    try:
        decoded_picture(data, 64)
    except ContentError as error:
        return error.cause
    return ""


def _bytes_of(data: str) -> bytes:
    bare = data.partition(",")[2] if data.startswith("data:") else data
    return base64.b64decode(bare + "==")  # spare padding is ignored


@contextmanager
def _clear_errors() -> Iterator[None]:
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            yield
    except Image.DecompressionBombError:
        raise ContentError(f"the picture is too large: {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise ContentError("the picture is not a PNG, JPEG or WebP") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise ContentError(f"the picture is damaged ({error})") from None
