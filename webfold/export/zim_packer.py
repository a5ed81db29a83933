"""libzim, in a process of its own: it prints to standard output, and hangs for ever once a write of its has failed."""

import contextlib
import errno
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from types import SimpleNamespace
from typing import NoReturn

from webfold.errors import OutputError

NO_LIBZIM = errno.ENOENT
MOST_WORKERS = 2  # Each one's compressor takes about 100 MB.
PROBE_SECONDS, PROBE_BYTES = 0.2, 65536
START, ADD_ENTRY, ADD_REDIRECT, FINISH = "start", "add_entry", "add_redirect", "finish"

type Send = Callable[..., None]


@contextlib.contextmanager
def packing(path: Path, main_page: str, language: str, *, compress: bool) -> Iterator[Send]:
    """Yield a function that takes an order: ADD_ENTRY, ADD_REDIRECT or a method of libzim's Creator, and arguments."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}  # webfold may be in an egg.
    with Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, env=environment) as child:
        assert child.stdin
        orders = child.stdin

        def send(*order: object) -> None:
            pickle.dump(order, orders)

        try:
            with contextlib.suppress(BrokenPipeError), orders:
                send(START, path, main_page, language, compress)
                yield send
                send(FINISH)
            status = child.wait()
        finally:
            child.kill()
    if status == NO_LIBZIM:
        raise OutputError("cannot load libzim, which writes ZIM files: pip install --force-reinstall libzim")
    if status:
        raise OSError(f"libzim stopped: {os.strerror(status) if status > 0 else signal.strsignal(-status)}")


def run() -> NoReturn:
    """The child. Its exit status is an errno."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # A write past a limit on file size then ends the process.
    try:
        _, path, *settings = pickle.load(sys.stdin.buffer)
        threading.Thread(target=watch, args=(path.parent, os.getppid()), daemon=True).start()
        obey(path, *settings)
    except ImportError:
        os._exit(NO_LIBZIM)
    except BaseException:
        os._exit(errno.EIO)
    os._exit(0)


def watch(folder: Path, parent: int) -> None:
    """End the process when the disk fills or the parent is gone."""
    while os.getppid() == parent:
        try:
            with tempfile.TemporaryFile(dir=folder) as probe:
                probe.write(bytes(PROBE_BYTES))
        except OSError as error:
            os._exit(error.errno or errno.EIO)
        time.sleep(PROBE_SECONDS)
    os._exit(errno.ECANCELED)


def obey(path: Path, main_page: str, language: str, compress: bool) -> None:
    from libzim.writer import Compression, Creator, Hint

    creator = Creator(path).config_indexing(True, language).set_mainpath(main_page)
    creator.config_nbworkers(min(os.process_cpu_count() or 1, MOST_WORKERS))
    creator.config_compression(Compression.zstd if compress else Compression.none)
    creator.__enter__()  # Not `with`, which would go on to finish the file after an error.
    while (order := pickle.load(sys.stdin.buffer))[0] != FINISH:
        name, *arguments = order
        if name == ADD_ENTRY:
            creator.add_item(entry(*arguments))
        elif name == ADD_REDIRECT:
            creator.add_redirection(*arguments, {Hint.FRONT_ARTICLE: False})
        else:
            getattr(creator, name)(*arguments)
    creator.__exit__(None, None, None)


def entry(
    path: str, type: str, content: str | bytes | Path, title: str = "", searchable: bool = True
) -> SimpleNamespace:
    """An object with the methods of libzim's Item."""
    from libzim.writer import FileProvider, Hint, StringProvider

    return SimpleNamespace(
        get_path=lambda: path,
        get_title=lambda: title,
        get_mimetype=lambda: type,
        get_contentprovider=lambda: FileProvider(content) if isinstance(content, Path) else StringProvider(content),
        get_hints=lambda: {Hint.FRONT_ARTICLE: type == "text/html"},
        **({} if searchable else {"get_indexdata": lambda: None}),
    )


if __name__ == "__main__":
    run()
