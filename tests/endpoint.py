import json
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np


class Endpoint(BaseHTTPRequestHandler):
    """Answers as OpenAI, Cohere and TEI do, last index first."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((asked, self.headers["Authorization"]))
        status = self.server.script.pop(0) if self.server.script else 200
        if status == "stall":
            time.sleep(0.6)
            return
        texts = list(enumerate(asked.get("input") or asked.get("documents") or asked["texts"]))[::-1]
        if self.path == "/v1/embeddings":
            answer = {"data": [{"index": i, "embedding": bag_of_words(text)} for i, text in texts]}
        elif "texts" in asked:
            answer = [{"index": i, "score": float(asked["query"] in text)} for i, text in texts]
        else:
            answer = {"results": [{"index": i, "relevance_score": float(asked["query"] in text)} for i, text in texts]}
        with suppress(ConnectionError):  # its client may have been killed
            self.send_response(status if len(texts) <= 32 else 413)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


def bag_of_words(text):
    return np.bincount(
        [zlib.crc32(word.encode()) % 2560 for word in text.lower().strip(".").split()], minlength=2560
    ).tolist()


@contextmanager
def model_endpoint():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Endpoint)
    server.seen, server.script, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
