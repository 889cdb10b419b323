import re
from html.parser import HTMLParser

from ppilib.interactions import audit


def test_names_stay_text_and_the_page_stands_alone():
    names = ("<script>alert(1)</script>", "$x^{$\x1b[2J\n{0}")
    rows = [(*names, 1), ("A", "B", 0)]
    report = audit(rows, rows)
    tags = []

    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes)))

    Page().feed(page := report.to_html())
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    assert [given["src"][:14] for tag, given in tags if tag == "img"] == ["data:image/png"] * 4
    assert sum(tag == "figcaption" for tag, _ in tags) == 4
    assert "&lt;script&gt;" in page
    assert not re.search(r"[\x00-\x09\x0b-\x1f]", str(report))
    assert list(names) in report.to_dict()["findings"][0]["examples"]
