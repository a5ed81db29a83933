"""Find a page's content and its metadata."""
