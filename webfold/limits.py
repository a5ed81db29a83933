"""The stated limits, each set above what real sites need. docs/limits.md lists them."""

MEGABYTE = 1024 * 1024

MAX_NESTING = 2000
MAX_LINKS_PER_PAGE = 200_000
MAX_URL_LENGTH = 8192
MAX_REDIRECTS = 20
MAX_SEGMENT_REPEATS = 6
MAX_PATH_SEGMENTS = 60
MAX_BARREN_HOPS = 1500
MAX_BARREN_CALENDAR_HOPS = 60
MAX_DEPTH = 50_000
MAX_WAIT_SECONDS = 600
MAX_SITEMAP_URLS = 5_000_000
MAX_SITEMAP_MB = 64
MAX_SITEMAP_DEPTH = 5
MAX_SITEMAPS = 5000
MAX_SECONDS_PER_PAGE = 60
MAX_PDF_PAGES = 10_000
MAX_TEX_LENGTH = 10_000  # Longer formulas are shown as TeX in a book.
MAX_SINK_LINE_MB = 256
MAX_SINK_FIELDS = 2000
MAX_QUERY_LENGTH = 1000
MAX_BLOCK_NESTING = 48  # Lists, items, quotations and cells inside one another. Deeper ones are kept as paragraphs.
MAX_TABLE_SPAN = 1000
MAX_DATA_IMAGE_LENGTH = 16_384
MAX_CONVERTED_PIXELS = 25_000_000  # A larger image that a book would have to convert is left out.
MAX_SEEDS_MB = 16
HTTP_CACHE_HOURS = 24
MAX_COOKIES_PER_HOST = 100  # Of those that a site sets. Later ones are ignored.
MAX_TABS = 8
MAX_REQUESTS_PER_PAGE = 2000  # Of a page in the browser. Later ones are refused.
MAX_SCROLLS = 100
MAX_SCRIPT_HEAP_MB = 1024
BROWSER_CACHE_MB = 64
PAGES_PER_TAB = 50
PAGES_PER_BROWSER = 400
