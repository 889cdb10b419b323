"""One vector for each protein, from a protein language model (:ref:`chapter-19`)."""

import functools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ppilib.cache import cached
from ppilib.checks import require_count
from ppilib.errors import InputError, some
from ppilib.folders import is_offline
from ppilib.loops import progress


def embed(
    sequences: Mapping[str, str],
    *,
    model: str | os.PathLike[str] = "facebook/esm2_t6_8M_UR50D",
    device: str = "cpu",
    longest: int = 510,
) -> pd.DataFrame:
    """Return each protein's mean, over its residues, of ESM-2's last layer (:eq:`eq-mean-pooling`).

    This needs the extra ``language``. The model is downloaded on first use, unless
    ``PPILIB_OFFLINE=1``. The smallest, the default, reads some five proteins a second on one core.
    Each vector is kept under ``PPILIB_CACHE`` once computed, so an interrupted call loses nothing.

    Parameters
    ----------
    sequences : mapping of str to str
        Case, white space and a trailing ``*`` are ignored. J and an inner ``*`` are read as X.
    model : str or path
        An ESM-2 model, by its name on the Hugging Face hub or as a folder.
    device : str
        Where torch runs it, such as "cpu", "cuda" or "mps".
    longest : int
        A longer sequence loses its middle: its first and last `longest` / 2 residues are joined.
        Attention takes time in proportion to the square of the length, and the ends hold the
        signals that send a protein to its place.

    Returns
    -------
    pandas.DataFrame
        Proteins by dimensions, as ``SequencePredictor(features=...)`` takes them.

    Examples
    --------
    ``embed({"A": "MKTAYIAKQR", "B": "MLLAVLYCLL"})`` has two rows of 320 numbers. Every sequence
    is checked before the model is loaded:

    >>> embed({"A": "MKTAYIAKQR", "B": "MLL-AVL"})
    Traceback (most recent call last):
    ppilib.errors.InputError: the sequence of 'B' holds '-': only amino-acid letters are allowed
    """
    require_count("longest", longest, 2)
    if not hasattr(sequences, "items") or not len(sequences):
        raise InputError("sequences must map one or more names to strings")
    texts = [_shorten(_clean(name, text), longest) for name, text in sequences.items()]
    # A folder's files can change while its name stays.
    files = sorted((str(path), path.stat().st_mtime_ns) for path in Path(model).resolve().glob("*"))
    load = functools.cache(lambda: _load(os.fspath(model), device))  # only if a vector is missing

    @cached
    def vector(model: str, files: list, text: str) -> np.ndarray:
        return load()(text)

    vectors = [vector(os.fspath(model), files, text) for text in progress(texts, "Embedding")]
    return pd.DataFrame(np.array(vectors), pd.Index([str(name) for name, _ in sequences.items()]))


def _clean(name: str, text: str) -> str:
    if not isinstance(text, str) or not (letters := "".join(text.split()).rstrip("*")):
        raise InputError(f"the sequence of {name!r} is empty or is not a string")
    if strange := re.findall("[^A-Za-z*]", letters):
        raise InputError(
            f"the sequence of {name!r} holds {some(dict.fromkeys(strange))}: "
            "only amino-acid letters are allowed"
        )
    return re.sub("[J*]", "X", letters.upper())


def _shorten(text: str, longest: int) -> str:
    half = longest // 2
    return text if len(text) <= longest else text[: longest - half] + text[-half:]


def _load(model: str, device: str) -> Callable[[str], np.ndarray]:
    """Return the function that embeds one sequence."""
    try:
        import torch
        from transformers import AutoConfig, EsmForMaskedLM, EsmTokenizer
    except ImportError as error:
        raise ImportError("embed needs torch and transformers: install ppilib[language]") from error

    offline = is_offline()
    try:
        config = AutoConfig.from_pretrained(
            model, local_files_only=offline, trust_remote_code=False
        )
        if config.model_type != "esm":
            raise ValueError(f"it is a {config.model_type} model, not ESM")
        tokenizer = EsmTokenizer.from_pretrained(model, local_files_only=offline)
        network = EsmForMaskedLM.from_pretrained(model, local_files_only=offline).esm.eval()
    except (OSError, ValueError) as error:
        why = " while PPILIB_OFFLINE forbids downloads" if offline else ""
        raise InputError(f"cannot load the model {model!r}{why}: {error}") from error
    try:
        network.to(device)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"cannot use the device {device!r}: {error}") from error

    @torch.inference_mode()
    def read(text: str) -> np.ndarray:
        layer = network(**tokenizer(text, return_tensors="pt").to(device)).last_hidden_state
        return layer[0, 1:-1].mean(dim=0).float().cpu().numpy()  # without the start and end marks

    return read
