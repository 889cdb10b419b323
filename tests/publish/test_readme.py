import base64

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from ppilib.publish.readme import figures, update_readme, with_headlines
from ppilib.publish.sources import installed_root


def test_the_readme_shows_what_the_chapters_computed():
    root = installed_root()
    readme = (root / "README.md").read_text("utf-8")
    assert "<!-- headlines -->" in readme and figures(root, readme)
    assert with_headlines(root, readme) == readme, "run `ppilib book --update`"
    assert all(path.read_bytes() == drawn for path, drawn in figures(root, readme).items())


def test_an_update_rewrites_the_marked_parts_alone(tmp_path):
    def output(data, **details):
        return new_output("display_data", data, metadata={"ppilib": details})

    outputs = [
        output({}, kind="headline", question="Why?", finding=r"It is 1\2."),
        output({"image/png": base64.b64encode(b"picture").decode()}, kind="figure", name="fig-a"),
    ]
    for folder in ("notebooks/toy", "book"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "notebooks/toy/03_toy.py").touch()
    run = new_notebook(cells=[new_code_cell(outputs=outputs)])
    nbformat.write(run, tmp_path / "notebooks/toy/03_toy.ipynb")
    own = "Mine.\n<!-- figure fig-a -->\n![A](book/a.png)\n"
    readme = tmp_path / "README.md"
    readme.write_text(f"{own}<!-- headlines -->\nstale\n<!-- end of headlines -->\n")
    update_readme(tmp_path)
    text = readme.read_text()
    assert text.startswith(own) and r"| Why? | It is 1\2. | 3 |" in text and "stale" not in text
    assert (tmp_path / "book/a.png").read_bytes() == b"picture"
