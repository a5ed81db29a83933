from typing import Any
from urllib.parse import urlsplit


class SectionPipeline:
    """Labels each page with the first folder of its path."""

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        folders = urlsplit(item["url"]).path.split("/")[1:-1]
        item["section"] = folders[0] if folders else "home"
        return item
