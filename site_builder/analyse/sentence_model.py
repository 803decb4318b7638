"""onnxruntime runs a small sentence model for `embed`. A build never uses it."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from site_builder.errors import ShelfError, excerpt, refusal
from site_builder.store.sentence_vectors import Origin

try:
    import huggingface_hub
    import onnxruntime
    import tokenizers
except ImportError as error:
    raise refusal(
        f"`embed` needs the `embeddings` extra, and {error.name} is missing",
        "Run `pip install '.[embeddings]'` in Papershelf's folder, or `pip install 'papershelf[embeddings] @ URL'`.",
    ) from None

_TOKENIZER = ("tokenizer.json", "onnx/tokenizer.json")
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MOST_TOKENS = 256
_LARGEST_BYTE = 127
_HOW_TO_NAME = "Name a model on Hugging Face, or a folder, that has tokenizer.json and onnx/model.onnx."


class SentenceModel:
    def __init__(self, name: str, say: Callable[[str], None], may_download: bool = True) -> None:
        tokenizer, weights = (_file_of(name, choices, say, may_download) for choices in (_TOKENIZER, _WEIGHTS))
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer))
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            self._tokenizer.no_padding()
            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            # Spinning is slow on a busy machine.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            dimensions = len(self.vector("A trial."))
        except Exception as error:  # Neither library has a narrower type.
            raise refusal(f"The model {name} cannot be run ({excerpt(str(error), 200)})", _HOW_TO_NAME) from None
        with weights.open("rb") as file:
            self.origin = Origin(name, hashlib.file_digest(file, "sha256").hexdigest(), dimensions)

    def vector(self, text: str) -> bytes:
        """Texts go one at a time, since a quantised model's result depends on what else is in a batch."""
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        output = self._session.run(None, {one.name: inputs[one.name] for one in self._session.get_inputs()})[0]
        mean = output.reshape(-1, output.shape[-1]).mean(axis=0)  # The model may already have pooled the tokens.
        return bytes(np.rint(mean * _LARGEST_BYTE / (np.abs(mean).max() or 1)).astype(np.int8))


def _file_of(model: str, choices: Sequence[str], say: Callable[[str], None], may_download: bool) -> Path:
    """Return the first of the choices that the model has. The network is only used if none is on this machine."""
    if Path(model).is_absolute():
        found = [Path(model, name) for name in choices if Path(model, name).is_file()]
        if not found:
            raise _lacks(model, choices)
        return found[0]
    try:
        for name in choices:
            if isinstance(path := huggingface_hub.try_to_load_from_cache(model, name), str):
                return Path(path)
        for name in choices if may_download else ():
            if huggingface_hub.file_exists(model, name):
                say(f"Downloading {name} of {model}")
                return Path(huggingface_hub.hf_hub_download(model, name))
    except Exception as error:  # Which types there are depends on the version of its HTTP client.
        remedy = "Check the name and the network, or give a folder with --model."
        raise refusal(f"The model {model} cannot be downloaded ({excerpt(str(error), 200)})", remedy) from None
    raise _lacks(model, choices)


def _lacks(model: str, choices: Sequence[str]) -> ShelfError:
    return refusal(f"There is no model {model} with any of {', '.join(choices)}", _HOW_TO_NAME)
