"""usage: faulty_server.py FOLDER

A loopback server that fails in the way that a request's path names. It writes its ports, for HTTP and for HTTPS under
FOLDER/cert.pem, to FOLDER/ports, and ends with its standard input.
"""

import ssl
import subprocess
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

OLD_ERROR = b"Code: 241. DB::Exception: Memory limit\nexceeded. (MEMORY_LIMIT_EXCEEDED) (version 24.8.1.1)\n"
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
arrivals: Counter[bytes] = Counter()


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def whole(data: bytes, status: int = 200) -> bytes:
    return b"HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s" % (status, len(data), data)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        fault = self.path[1:].partition("?")[0]
        if body.startswith(b"count "):
            self.wfile.write(whole(b"%d" % arrivals[body[6:]]))
            return
        arrivals[body] += 1
        is_first = arrivals[body] == 1
        if fault == "silent" and not body.startswith(b"KILL"):
            time.sleep(60)
        answer, self.close_connection = {
            "cut": (CHUNKED + chunk(b"1\n"), True),
            "short": (whole(b"1\n2\n")[:-2], True),
            "unframed": (b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n1\n", True),
            "old-error": (CHUNKED + chunk(b"1\n") + chunk(OLD_ERROR) + chunk(b""), False),
            "drops-first": (b"", True) if is_first else (whole(b"1\n"), False),
            "busy-first": (whole(b"busy", 503) if is_first else whole(b"1\n"), False),
        }.get(fault, (whole(b"%d" % self.client_address[1]), False))
        self.wfile.write(answer)


def main(folder: Path) -> None:
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    subprocess.run(
        [*command.split(), "-subj", "/CN=t", "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    plain, secure = (ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    for server in (plain, secure):
        threading.Thread(target=server.serve_forever, daemon=True).start()
    (folder / "draft").write_text(f"{plain.server_port} {secure.server_port}")
    (folder / "draft").rename(folder / "ports")
    sys.stdin.read()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
