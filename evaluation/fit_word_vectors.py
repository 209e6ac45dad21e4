"""Fit the word vectors of search, and write bot/search/word_vectors.msgpack.

Usage: python -m evaluation.fit_word_vectors MIRROR

A sentence encoder is too large to run in the bot. So each stem gets the vector that makes the sum over a
sentence's stems come nearest to what the encoder gives for that sentence. No query or label takes part.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer

from bot.search.meaning import FILE
from bot.sources.prose.markdown import markdown_to_html
from bot.sources.prose.nesting import parse_html
from bot.text.decoding import decode
from bot.text.sentences import sentences
from bot.text.words import FILLER_WORDS, split_words, stems

_ENCODER = "Xenova/all-MiniLM-L6-v2"  # sentence-transformers' model, as ONNX
_PROSE = ("enhancements/master/keps", "website/main/content/en")
_SENTENCES = 40_000
_WORDS = range(4, 23)  # in a sentence worth learning from
_LEAST_USES = 2
_DIMENSIONS = 96
_ALONE = 0.35  # a rare stem keeps this much of what the encoder gives for its word alone
_PENALTY = 2.0
_BATCH = 64


def fit(texts: Sequence[str]) -> dict[str, bytes]:
    uses = Counter(word for text in texts for word in _words(text))
    spellings: dict[str, str] = {}
    for word, count in uses.most_common():
        if count >= _LEAST_USES:
            spellings.setdefault(stems([word])[0], word)
    sample = random.Random(1).sample(texts, min(_SENTENCES, len(texts)))
    counter = CountVectorizer(analyzer=lambda text: stems(_words(text)), vocabulary=[*spellings], binary=True)
    bags = normalize(counter.transform(sample))
    vectors = _ALONE * normalize(_encoded([*spellings.values()]))
    vectors += Ridge(_PENALTY, fit_intercept=False).fit(bags, _encoded(sample) - bags @ vectors).coef_.T
    common = np.log1p([uses[word] for word in spellings.values()])[:, None]
    vectors = vectors @ np.linalg.svd(vectors * common, full_matrices=False).Vh[:_DIMENSIONS].T
    small = np.rint(vectors * 127 / np.abs(vectors).max()).astype(np.int8)
    return dict(sorted(zip(spellings, map(bytes, small), strict=True)))


def prose(mirror: Path) -> list[str]:
    found = set()
    for folder in _PROSE:
        for file in (mirror / "raw.githubusercontent.com/kubernetes" / folder).rglob("*.md"):
            for block in parse_html(markdown_to_html(decode(file.read_bytes()))).css("p, li"):
                found.update(sentences(" ".join(block.text().split())))
    return sorted(text for text in found if len(_words(text)) in _WORDS and not re.search("://|{{", text))


def _words(text: str) -> list[str]:
    return [word for word in split_words(text) if word not in FILLER_WORDS and word[1:] and word[0].isalpha()]


def _encoded(texts: Sequence[str]) -> np.ndarray:
    """Less their mean, which says only that a text is on Kubernetes."""
    model = InferenceSession(hf_hub_download(_ENCODER, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(_ENCODER, "tokenizer.json"))
    tokenizer.enable_truncation(48)
    tokenizer.enable_padding()
    by_length = np.argsort([len(text) for text in texts], kind="stable")  # for less padding
    sums = []
    for start in range(0, len(texts), _BATCH):
        batch = tokenizer.encode_batch([texts[place] for place in by_length[start : start + _BATCH]])
        ids, mask = np.array([each.ids for each in batch]), np.array([each.attention_mask for each in batch])
        [states] = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
        sums.append((states * mask[..., None]).sum(axis=1))
    vectors = normalize(np.concatenate(sums))[np.argsort(by_length)]
    return vectors - vectors.mean(axis=0)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_dir():
        sys.exit("Give a mirror's folder: python -m evaluation.fit_word_vectors path/to/mirror")
    FILE.write_bytes(msgspec.msgpack.encode(fit(prose(Path(sys.argv[1])))))
