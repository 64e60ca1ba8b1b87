"""Tag and parse the words of a CoNLL-U file with spaCy, at its fast setting.

Usage: spacy_parse.py FILE MODEL
Prints the CPU seconds that the parsing alone took: loading is left out.
"""
import os
import sys
import time

for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
os.environ["MKL_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import spacy
from spacy.tokens import Doc
from thinc.api import NumpyOps, set_current_ops

set_current_ops(NumpyOps(use_blis=False))
nlp = spacy.load(sys.argv[2], exclude=["ner", "lemmatizer"])

docs = []
with open(sys.argv[1], encoding="utf-8") as file:
    for block in file.read().strip().split("\n\n"):
        rows = (line.split("\t") for line in block.splitlines())
        docs.append(Doc(nlp.vocab, words=[row[1] for row in rows if row[0].isdigit()]))

if sys.argv[2].endswith("trf"):
    docs.sort(key=len)  # less padding

began = time.process_time()
for doc in nlp.pipe(docs, batch_size=128):
    assert doc.has_annotation("DEP")
print(time.process_time() - began)
