"""Tuning how a process that exists for a run keeps and frees its memory."""

import gc


def relax_collector() -> None:
    """Call once the libraries have loaded. All that they made stays alive, so collecting it is wasted time."""
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()


def return_memory() -> None:
    """glibc keeps what large pages took, unless it is asked to hand that back."""
    import ctypes

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
