"""Small files that users write by hand: headers, cookies, seeds."""

from pathlib import Path

from webfold.errors import UsageError


def read_text(path: Path, purpose: str) -> str:
    """The file as UTF-8, or as its byte-order mark says."""
    from w3lib.encoding import read_bom

    try:
        data = path.expanduser().read_bytes()
        encoding, mark = read_bom(data)
        return data.removeprefix(mark or b"").decode(encoding or "utf-8")
    except OSError as error:
        raise UsageError(f"cannot read the {purpose} file {path} ({error.strerror}): check the path") from None
    except UnicodeError:
        raise UsageError(f"the {purpose} file {path} is not UTF-8: save it as UTF-8") from None


def read_lines(path: Path, purpose: str) -> dict[int, str]:
    """Lines by their number, less blank ones and comments."""
    lines = enumerate((line.strip() for line in read_text(path, purpose).splitlines()), 1)
    return {number: line for number, line in lines if line and not line.startswith("#")}
