from webfold.spiders.site import SiteSpider


class HandbookSpider(SiteSpider):
    name = "handbook"
    seed = "https://docs.example.com/"
    options = {"exclude": ["/archive"], "title_heading": True}  # noqa: RUF012
