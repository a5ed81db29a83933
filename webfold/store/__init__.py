"""The SQLite file that holds a crawl."""
