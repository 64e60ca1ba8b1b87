"""Run the first layers of an encoder over a CoNLL-U file's text, in ONNX Runtime's int8.

Usage: onnx_encode.py MODEL LAYERS FILE SCRATCH-FOLDER
Prints the pieces, and the CPU seconds that the model alone took at its best batch size.
"""
import sys
import time

import numpy
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import AutoModel, AutoTokenizer

name, layers, path, scratch = sys.argv[1:]


class Encoder(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = AutoModel.from_pretrained(name, num_hidden_layers=int(layers), add_pooling_layer=False, attn_implementation="eager")

    def forward(self, ids, mask):
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state


ones, free = torch.ones(2, 9, dtype=torch.long), {0: "batch", 1: "length"}
torch.onnx.export(Encoder().eval(), (ones * 5, ones), scratch + "/plain.onnx", input_names=["ids", "mask"], output_names=["states"],
                  dynamic_axes={"ids": free, "mask": free, "states": free}, opset_version=17, dynamo=False)
optimize_model(scratch + "/plain.onnx", model_type="bert", opt_level=0).save_model_to_file(scratch + "/fused.onnx")
quantize_dynamic(scratch + "/fused.onnx", scratch + "/int8.onnx", weight_type=QuantType.QInt8, extra_options={"DefaultTensorType": 1})
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
session = onnxruntime.InferenceSession(scratch + "/int8.onnx", options)

tokenizer = AutoTokenizer.from_pretrained(name)
with open(path, encoding="utf-8") as file:
    texts = [line[len("# text = "):].strip() for line in file if line.startswith("# text = ")]
sentences = sorted(tokenizer(texts).input_ids, key=len)


def seconds(size):
    batches = [tokenizer.pad({"input_ids": sentences[i:i + size]}, return_tensors="np") for i in range(0, len(sentences), size)]
    began = time.process_time()
    for batch in batches:
        session.run(None, {"ids": batch.input_ids.astype(numpy.int64), "mask": batch.attention_mask.astype(numpy.int64)})
    return time.process_time() - began


print(sum(map(len, sentences)), min(seconds(size) for size in (2, 8)))
