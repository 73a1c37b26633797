"""A proxy in front of a Redis, which can cut a connection between a write and its reply."""

import socket
import threading
from contextlib import suppress


class Wire:
    def __init__(self, redis_socket):
        self._redis_socket = str(redis_socket)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._lock = threading.Lock()
        self._trigger = None
        self.url = f"redis://127.0.0.1:{self._listener.getsockname()[1]}"
        self.cuts = 0
        _in_background(self._accept)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def cut_after(self, trigger):
        """The next request that holds these bytes reaches Redis, and its reply is lost."""
        self._trigger = trigger

    def _accept(self):
        with suppress(OSError):
            while True:
                _in_background(self._join, self._listener.accept()[0])

    def _join(self, client):
        doomed = threading.Event()
        with client, socket.socket(socket.AF_UNIX) as redis, suppress(OSError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            try:
                redis.connect(self._redis_socket)
                _in_background(self._carry_requests, client, redis, doomed)
                while (reply := redis.recv(65536)) and not doomed.is_set():
                    client.sendall(reply)
                self.cuts += doomed.is_set()
            finally:
                client.shutdown(socket.SHUT_RDWR)

    def _carry_requests(self, client, redis, doomed):
        with suppress(OSError):
            while request := client.recv(65536):
                with self._lock:
                    if self._trigger and self._trigger in request:
                        self._trigger = None
                        doomed.set()
                redis.sendall(request)
        with suppress(OSError):
            redis.shutdown(socket.SHUT_RDWR)


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
