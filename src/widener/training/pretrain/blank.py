"""A BERT that knows nothing yet, with a vocabulary made from the user's text."""

from collections.abc import Iterator
from pathlib import Path

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
from transformers import BertConfig, BertForPreTraining, BertTokenizer

from widener.models.running.torch_encoder import quiet_transformers
from widener.segment import plain
from widener.training.options import Size
from widener.training.pretrain.text_store import Spool

# layers, width, heads, pieces in the vocabulary
SIZES: dict[Size, tuple[int, int, int, int]] = {
    "tiny": (2, 128, 2, 8000),
    "base": (12, 768, 12, 30522),
    "large": (24, 1024, 16, 30522),
}
_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def blank_config(size: Size, n_pieces: int) -> BertConfig:
    n_layers, width, n_heads, _ = SIZES[size]
    return BertConfig(
        vocab_size=n_pieces,
        num_hidden_layers=n_layers,
        hidden_size=width,
        num_attention_heads=n_heads,
        intermediate_size=4 * width,
    )


def write_blank(
    folder: Path, spool: Spool, size: Size, vocabulary_size: int | None, seed: int
) -> None:
    vocabulary = _vocabulary(spool, vocabulary_size or SIZES[size][3])
    torch.manual_seed(seed)
    with quiet_transformers():
        BertTokenizer(vocabulary, do_lower_case=False, model_max_length=512).save_pretrained(folder)
        BertForPreTraining(blank_config(size, len(vocabulary))).save_pretrained(folder)


def _vocabulary(spool: Spool, n_pieces: int) -> dict[str, int]:
    def texts() -> Iterator[str]:
        return (plain(" ".join(words)) for sentences in spool for words in sentences)

    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    # Left to itself the trainer numbers these at random, and breaks ties by their numbers.
    inner = sorted({character for text in texts() for character in text if not character.isspace()})
    first = _SPECIAL + [f"##{character}" for character in inner]
    trainer = trainers.WordPieceTrainer(
        vocab_size=n_pieces, special_tokens=first, show_progress=False
    )
    tokenizer.train_from_iterator(texts(), trainer)
    return dict(tokenizer.get_vocab())
