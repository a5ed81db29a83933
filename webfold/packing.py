"""Compression and digests for what is stored or sent between processes."""

import hashlib
from compression import zstd


def pack(data: bytes) -> bytes:
    return zstd.compress(data, 1)


def unpack(data: bytes) -> bytes:
    return zstd.decompress(data)


def unpacked_size(data: bytes) -> int:
    return zstd.get_frame_info(data).decompressed_size or 0


def digest(*parts: bytes) -> bytes:
    """Sixteen bytes that stand for the parts. SHA-256 is the quickest where the processor has it built in."""
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(b"%d:" % len(part))
        hasher.update(part)
    return hasher.digest()[:16]
