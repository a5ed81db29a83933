"""HTML to Markdown: `converter` makes a draft, and `draft` renders it for each format."""
