"""scrapyd-deploy builds its egg through this file. Everything is declared in pyproject.toml."""

from setuptools import setup

setup()
