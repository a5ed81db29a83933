"""Turn a whole website into clean Markdown."""

__version__ = "0.1.0"
