"""A small OpenAI-compatible embeddings server for trying `folder-search --semantic`, on loopback and on the CPU.

pip install onnxruntime tokenizers huggingface_hub
python benchmarks/retrieval_embedder.py --port 8080
"""

import argparse
import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MAX_TOKENS = 256


class Model:
    def __init__(self, name: str, threads: int) -> None:
        self.tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer.no_padding()
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(hf_hub_download(name, "onnx/model.onnx"), settings)

    def embed(self, text: str) -> list[float]:
        """The mean of the tokens' vectors."""
        ids = numpy.array([self.tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        return self.session.run(None, inputs)[0][0].mean(axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument("--threads", type=int, default=0, help="0 uses every core")
    args = parser.parse_args()
    model = Model(args.model, args.threads)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            data = [{"index": index, "embedding": model.embed(text)} for index, text in enumerate(texts)]
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"model": args.model, "data": data}).encode())

    print(f"export WEBFOLD_EMBED_BASE_URL=http://127.0.0.1:{args.port}/v1 WEBFOLD_EMBED_MODEL={args.model}", flush=True)
    HTTPServer(("127.0.0.1", args.port), Handler).serve_forever()


if __name__ == "__main__":
    main()
