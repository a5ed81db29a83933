"""How the walk treats each element. One that is not listed is only its content."""

from webfold.markdown.recognise import TELLING_TAGS

EDGE = 1  # Starts and ends a paragraph.
SPAN = 2  # Its rule wraps the text of each paragraph that it covers.
LABEL = 3  # Both of those.
ATOM = 4  # Its rule reads the element and returns inline text.
BLOCK = 5  # Its rule reads the element and returns a block, or adds several.
PARAGRAPHS = (EDGE, LABEL)

# A kind, a rule's name, and the tags or recognised names that it serves. With no name, each has a rule of its own.
RULES = (
    (0, "", "embed noscript object script template"),
    (EDGE, "", "address article aside body center dd details dialog div dl fieldset figcaption figure footer form"),
    (EDGE, "", "header hgroup main nav p search section tbody td tfoot th thead tr"),
    (SPAN, "", "a q rt sub sup"),
    (SPAN, "button", "button label"),
    (SPAN, "code", "code kbd samp tt"),
    (SPAN, "del", "del s strike"),
    (SPAN, "em", "cite dfn em i var"),
    (SPAN, "strong", "b strong"),
    (LABEL, "", "signature"),
    (LABEL, "strong", "caption dt legend summary"),
    (ATOM, "", "br img input select svg"),
    (ATOM, "img", "amp-img"),
    (ATOM, "dropped", "annotation canvas datalist dropped head map noembed noframes rp style title"),
    (ATOM, "formula", "formula math mjx-container"),
    (ATOM, "media", "audio iframe video"),
    (BLOCK, "", "blockquote callout h1 h2 h3 h4 h5 h6 hr li table"),
    (BLOCK, "list", "dir list menu ol ul"),
    (BLOCK, "pre", "listing plaintext pre textarea xmp"),
)
# For each tag: its rule's name, its kind, and whether the recogniser must look at it.
READINGS: dict[object, tuple[str, int, bool]] = {
    tag: (rule or tag, kind, tag in TELLING_TAGS) for kind, rule, tags in RULES for tag in tags.split()
}
ONLY_CONTENT = ("", 0, False)

ADDS_NOTHING_INSIDE = {name: (name,) for name in ("button", "del", "em", "rt", "strong")} | dict.fromkeys(
    ("code", "signature"), ("code", "em", "signature", "strong")
)
