"""Answer for Hugging Face's libraries. Usage: reference.py pieces|vectors FOLDER < JSON > JSON

pieces:  words -> the ids of each, as a word that follows a space
vectors: lists of ids -> for each list, the output of the last layer asked for, by piece
"""
import json
import sys

job, folder = sys.argv[1:3]
question = json.load(sys.stdin)
if job == "pieces":
    from tokenizers import Tokenizer, pre_tokenizers

    tokenizer = Tokenizer.from_file(folder + "/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    answer = [e.ids for e in tokenizer.encode_batch(question, add_special_tokens=False)]
else:
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(folder).eval()
    with torch.no_grad():
        states = model(torch.tensor([question["IDs"]]), output_hidden_states=True).hidden_states
    answer = states[question["Layer"]][0].tolist()
json.dump(answer, sys.stdout)
