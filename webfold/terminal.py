"""Text from a page, made safe to show in a terminal."""

CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
TO_SPACES = dict.fromkeys(CONTROLS, " ")


def one_line(text: str) -> str:
    """The text with no line break, escape sequence or change of direction."""
    return text.translate(TO_SPACES)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
