"""Scrapyd nodes, and spreading sites over them."""
