"""Resolve references to figures and tables without loading their page anew for each."""

import functools
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment


def setup(app: Sphinx) -> None:
    app.add_domain(_Labels, override=True)


class _Labels(StandardDomain):
    """A ``numref`` only looks its target up in the page, so one copy of the page serves all."""

    @functools.cached_property
    def _load_once(self) -> Callable:
        return functools.cache(self.env.get_doctree)

    def resolve_xref(self, env: BuildEnvironment, *arguments: Any) -> Any:  # type: ignore[override]
        with patch.object(env, "get_doctree", self._load_once):
            return super().resolve_xref(env, *arguments)
