"""Chunks, search and the local reader."""
