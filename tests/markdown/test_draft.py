import pytest

from webfold.extract.document import parse
from webfold.markdown.converter import anchors_in, to_draft
from webfold.markdown.draft import Draft, Heading
from webfold.markdown.reading import plain_text, to_html


def draft_of(html, base="http://a.test/x/", **options):
    root = parse(html)
    return to_draft(root.find("body"), base, anchors_in(root), **options)


def test_links_and_images_are_listed_and_rewritten_but_code_is_not():
    draft = draft_of('<a href="b#c"><code>B</code> b</a> <img src="/i.png" alt="I"><pre>[B](b#c)</pre>')
    assert draft.links == [("B b", "http://a.test/x/b#c")]
    assert draft.images == [("I", "http://a.test/i.png")]
    assert (
        draft.render(link=lambda url: "b c.md", image=lambda url: None) == "[`B` b](b%20c.md) I\n\n```\n[B](b#c)\n```\n"
    )


def test_a_bare_address_stays_readable_when_its_target_changes():
    draft = draft_of('<a href="http://a.test/b">http://a.test/b</a>')
    assert draft.render() == "<http://a.test/b>\n"
    assert draft.render(link=lambda url: "b.md") == "[http://a.test/b](b.md)\n"


def test_without_a_base_links_stay_as_written_unless_they_run_a_script():
    draft = draft_of(
        '<a href="../b#c">b</a> <a href="\x01java\nscript:x">c</a> <a href="javascript&amp;colon;x">d</a>', None
    )
    assert draft.render() == "[b](../b#c) c [d](javascript&amp;colon;x)\n"


def test_references_are_defined_once_in_a_file_and_do_not_capture_prose():
    numbers = {}
    assert draft_of('<a href="/a">a</a> x[1]').render(references=numbers) == "[a][1] x\\[1\\]\n\n[1]: http://a.test/a\n"
    second = draft_of('<a href="/a">a</a> <a href="/b">b</a>').render(references=numbers)
    assert second == "[a][1] [b][2]\n\n[2]: http://a.test/b\n"


def test_only_wanted_anchors_are_written_each_where_it_stood():
    draft = draft_of(
        '<p id="a">A<a name="b"></a></p><ul><li><pre>x<span id="c">y</span></pre></li></ul><p id="d">D</p>'
    )
    assert draft.anchors() == {"a", "b", "c", "d"}
    assert draft.render(anchor={"b": "B", "c": 'c"<'}.get) == (
        'A\n\n- <a id="B"></a><a id="c&#34;&#60;"></a>\n\n  ```\n  xy\n  ```\n\nD\n'
    )


def test_anchors_that_were_folded_away_land_at_the_top():
    draft = to_draft(parse("<h1>T</h1>").find("body"), None, ["menu"])
    assert draft.render(anchor=str) == '<a id="menu"></a>\n\n# T\n'
    assert draft.headings() == [Heading(1, "T", ())]


def test_a_value_repeated_down_a_table_has_its_anchor_once():
    draft = draft_of('<table><tr><td rowspan="2" id="a">x</td><td>1</td></tr><tr><td>2</td></tr></table>')
    assert draft.render(anchor=str).count('id="a"') == 1


def test_an_anchor_that_github_provides_is_left_out():
    draft = draft_of(
        '<h2 id="use-ab">Use <code>a.b</code></h2><h2 id="use-ab-1">Use ab</h2><h2 id="use-ab-3">Use ab</h2>'
    )
    assert anchors_in(parse(to_html(draft.render(anchor=str, heading_slugs=True)))) == ["use-ab-3"]


def test_headings_know_their_ids_and_can_be_demoted():
    draft = draft_of('<section id="s"><h1 id="own">A</h1><h6>B</h6></section>')
    assert draft.headings() == [Heading(1, "A", ("own", "s")), Heading(6, "B", ())]
    assert draft.render(demote=2) == "### A\n\n###### B\n"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h1>Vec&lt;T&gt;</h1>", "# Vec\\<T>\n"),
        ("<h2>vec&lt;t&gt;</h2>", "# vec\\<t>\n"),
        ("<p>a</p><h2>B</h2>", "# Vec\\<T>\n\na\n\n## B\n"),
        ("", "# Vec\\<T>\n"),
    ],
)
def test_a_title_is_added_once(html, markdown):
    assert draft_of(html).titled("Vec<T>").render() == markdown


def test_a_draft_survives_storage():
    draft = draft_of('<h1 id="a">é</h1><p id="b"><a href="c"><img src="d"></a></p>')
    assert Draft.loads(draft.dumps()) == draft


def test_wrapping_fills_prose_and_nothing_else():
    draft = draft_of(
        "<h1>a heading that is much too long</h1><ul><li>one two three four 5. six <code>a b c</code>", wrap=22
    )
    assert draft.render() == "# a heading that is much too long\n\n- one two three\n  four 5. six `a b c`\n"


def test_plain_text_is_what_a_reader_sees():
    markdown = (
        '# A \\<b>\n\n<a id="x"></a>\n\n- [c](d)\n- e\n\n| f | g |\n| - | - |\n| h | i |\n\n```\n<j> &amp;\n```\n'
    )
    assert plain_text(markdown) == "A <b>\n\nc\ne\n\nf\tg\nh\ti\n\n<j> &amp;"
