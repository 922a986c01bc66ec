"""Stands between the processes of a cluster, to cut some off or to stop all at a chosen message."""
import socket
import threading
import time

FRONT = "127.0.0.2"


def source_address(port):
    """What the process on a port connects from, by its bind-source-addr."""
    return f"127.0.1.{port % 250 + 1}"


class Trap:
    """Holds back every message that has `marker` in it, until it is opened."""

    def __init__(self, marker):
        self.marker = marker
        self.sprung = threading.Event()
        self.opened = threading.Event()


class Switchboard:
    """What crosses a cut waits until that ends, as it would in TCP."""

    def __init__(self, host, ports):
        self.host = host
        self.trap = None
        self.is_cut = lambda ends: False
        for port in ports:
            in_background(self.accept, socket.create_server((FRONT, port)), port)

    def cut(self, *ports):
        """Cuts the connections that have all of these at their ends."""
        addresses = set(map(source_address, ports))
        self.is_cut = lambda ends: addresses <= ends

    def mend(self):
        self.is_cut = lambda ends: False

    def accept(self, listener, port):
        while True:
            caller, (origin, _) = listener.accept()
            in_background(self.connect, caller, port, {origin, source_address(port)})

    def connect(self, caller, port, ends):
        with caller, socket.create_connection((self.host, port)) as callee:
            answers = in_background(self.copy, callee, caller, ends)
            try:
                self.copy(caller, callee, ends)
            finally:
                answers.join()

    def copy(self, reader, writer, ends):
        writer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            tail = b""
            while chunk := reader.recv(1 << 16):
                if (trap := self.trap) and trap.marker in tail + chunk:
                    trap.sprung.set()
                    trap.opened.wait()
                self.await_path(ends)
                writer.sendall(chunk)
                tail = chunk[-32:]
        finally:
            self.await_path(ends)
            writer.shutdown(socket.SHUT_RDWR)

    def await_path(self, ends):
        while self.is_cut(ends):
            time.sleep(0.02)


def in_background(job, *arguments):
    def run():
        try:
            job(*arguments)
        except OSError:
            pass  # The end of a connection.

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
