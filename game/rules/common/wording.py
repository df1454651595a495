"""Numbers as the log and the prompts write them."""


def inches(length: float) -> str:
    # Adding zero turns a negative zero into a plain one.
    return f'{round(length, 1) + 0:g}"'


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
