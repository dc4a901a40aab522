"""Tiny models of each family, built on the spot, and a stand-in that knows a few names."""

import numpy as np
import torch
import transformers
from tokenizers import (
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

from widener.context.decoding import TagSet
from widener.context.pieces import Vocabulary
from widener.engine import Engine
from widener.options import Reading

TAGS = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG"]
NAMES = ["Ilsa", "Brenmark", "Odo", "Varnick", "Quorix", "Velmora", "Tern", "Halvard"]
WORDS = [
    *NAMES,
    *[
        "a",
        "b",
        "c",
        "the",
        "word",
        "and",
        "is",
        "was",
        "here",
        "person",
        "company",
        "we",
        "saw",
        "today",
        "good",
        "bad",
        ".",
        ",",
        "'",
        "?",
    ],
]
LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789<>[]/-"
FAMILIES = ["bert", "distilbert", "roberta", "xlm-roberta"]


def wordpiece():
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *WORDS,
        *LETTERS,
        *(f"##{c}" for c in LETTERS),
    ]
    vocab = {piece: i for i, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(pieces[:5])
    return tokenizer


def tokenizer_for(family):
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    if family == "roberta":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder = decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(
            special_tokens=special, initial_alphabet=alphabet, show_progress=False
        )
        tokenizer.train_from_iterator([" " + " ".join(WORDS)] * 3, trainer)
    elif family == "xlm-roberta":
        pieces = (
            [(s, 0.0) for s in special]
            + [(f"▁{w}", -2.0) for w in WORDS]
            + [(c, -5.0) for c in "▁" + LETTERS]
        )
        tokenizer = Tokenizer(models.Unigram(pieces, 3))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
        tokenizer.add_special_tokens(special)
    else:
        return wordpiece()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


def save_model(
    folder, family="bert", head="ForTokenClassification", labels=TAGS, spread=0.2, **settings
):
    tokenizer = tokenizer_for(family)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    sizes["hidden_dim" if family == "distilbert" else "intermediate_size"] = 256
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        max_position_embeddings=66 if "roberta" in family else 64,
        initializer_range=spread,
        id2label=dict(enumerate(labels)),
        **sizes | settings,
    )
    torch.manual_seed(0)
    model = getattr(transformers, f"AutoModel{head}").from_config(config)
    with torch.no_grad():  # all zeros and ones would hide a bias or a scale that is left out
        for weight in model.parameters():
            if weight.ndim == 1:
                weight += spread * torch.randn_like(weight)
    model.save_pretrained(folder)
    names = (
        "<s> <pad> </s> <unk> <mask>" if "roberta" in family else "[CLS] [PAD] [SEP] [UNK] [MASK]"
    )
    roles = dict(
        zip(
            ["cls_token", "pad_token", "sep_token", "unk_token", "mask_token"],
            names.split(),
            strict=True,
        )
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **roles).save_pretrained(
        folder
    )
    return folder


class Lexicon:
    """Tags `Ilsa Brenmark` as a person, but only where it sees both words."""

    def __init__(self):
        self.first, self.last = (wordpiece().token_to_id(name) for name in ("Ilsa", "Brenmark"))
        self.windows = []

    def logits(self, ids):
        tags = np.zeros(len(ids), int)
        at = np.flatnonzero((ids[:-1] == self.first) & (ids[1:] == self.last))
        tags[at], tags[at + 1] = 1, 2
        return 9.0 * np.eye(len(TAGS))[tags]

    def stream(self, requests):
        for key, inputs in requests:
            self.windows += [window.ids for window in inputs]
            yield key, [self.logits(window.ids) for window in inputs]


def engine(encoder=None, **reading):
    return Engine(Vocabulary(wordpiece()), TagSet(TAGS), encoder or Lexicon(), Reading(**reading))
