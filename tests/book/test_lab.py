"""Open, edit, rerun and save chapters in JupyterLab, in a real browser."""

import os
import secrets
import shutil
import socket
import subprocess
import sys

import nbformat
import pytest
from browsing import chromium

from ppilib.publish.chapters import Chapter, find_chapters, select
from ppilib.publish.sources import installed_root

pytestmark = pytest.mark.slow
NAME = "08_composition_kernel"


@pytest.fixture
def lab(tmp_path, peer):
    """The address of a chapter in a JupyterLab on loopback."""
    peer("jupyterlab_myst")
    for source in (f"dimers/{NAME}.py", f"dimers/{NAME}.ipynb", "jupytext.toml"):
        shutil.copy(installed_root() / "notebooks" / source, tmp_path)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    token = secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path / ".home") for kind in ("CONFIG", "DATA")}
    environment = {**os.environ, **private, "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as server:
        assert any(b"is running at" in line for line in server.stderr)
        yield f"http://127.0.0.1:{port}/lab/tree/{NAME}.ipynb?token={token}"
        server.terminate()
        server.communicate()


def test_an_edit_runs_and_reaches_both_halves(lab, tmp_path, program):
    with chromium(program("chromium")) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 4000})
        page.set_default_timeout(120_000)
        page.goto(lab)
        page.locator(".myst .katex").first.wait_for(state="attached")
        page.locator(".myst").get_by_text("Proof").first.wait_for(state="attached")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-CodeCell .cm-content").first.click()
        page.keyboard.press("Control+End")
        page.keyboard.insert_text("\nprint('rerun', 6 * 7)")
        page.keyboard.press("Control+Enter")
        page.get_by_text("rerun 42").wait_for()
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and f"contents/{NAME}" in reply.url
        ):
            page.keyboard.press("Control+s")
    chapter = Chapter(tmp_path / f"{NAME}.py")
    saved = nbformat.read(chapter.committed_path, 4)
    assert "6 * 7" in chapter.path.read_text("utf-8")
    assert [cell.source for cell in saved.cells] == [cell.source for cell in chapter.source.cells]


def test_a_slider_that_jupyter_has_switched_off_says_so(lab, tmp_path, program):
    chapter = select(find_chapters(installed_root()), "3")
    notebook = nbformat.read(chapter.committed_path, 4)
    notebook.cells = [cell for cell in notebook.cells if 'class="slider"' in str(cell)]
    nbformat.write(notebook, tmp_path / "slider.ipynb")
    with chromium(program("chromium")) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 4000})
        page.goto(lab.replace(NAME, "slider"))
        page.get_by_text("To wake this slider").first.wait_for(timeout=120_000)
