"""Run by benchmarks.flair_peer, in Flair's environment: seconds for each batch size."""

import json
import sys
import time

from flair.data import Dictionary, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger

folder, documents = sys.argv[1], json.load(sys.stdin)
labels = Dictionary(add_unk=False)
for label in ("PER", "ORG", "LOC", "MISC"):
    labels.add_item(label)
labels.span_labels = True
# FLERT as Flair fine-tunes it: 64 words of context to each side, and one linear layer.
embeddings = TransformerWordEmbeddings(folder, layers="-1", use_context=True)
tagger = SequenceTagger(
    embeddings, labels, "ner", use_crf=False, use_rnn=False, reproject_embeddings=False
)
seconds = {}
for batch_size in (4, 32):
    began, sentences = time.perf_counter(), []
    for document in documents:
        own = [Sentence(words) for words in document]
        Sentence.set_context_for_sentences(own)
        sentences += own
    tagger.predict(sentences, mini_batch_size=batch_size)
    seconds[batch_size] = time.perf_counter() - began
print(json.dumps(seconds))
