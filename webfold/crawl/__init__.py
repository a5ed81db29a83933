"""What to fetch, and how: scope, politeness, access and the browser."""
