"""scrapyd-deploy builds its egg through this file. The project itself is declared in pyproject.toml."""

import os
import py_compile

from setuptools import setup
from setuptools.command.install_lib import install_lib


class InstallForZip(install_lib):
    """A zip's __pycache__ is never read, so each job and worker would compile webfold again. Wheels skip this."""

    def byte_compile(self, files: list[str]) -> None:
        for source in files if self.compile else ():
            if source.endswith(".py"):
                name = os.path.relpath(source, self.install_dir)
                py_compile.compile(
                    source, source + "c", name, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH
                )


setup(cmdclass={"install_lib": InstallForZip})
