"""Larder (./larder, or the script's arguments), real Redis and Valkey, and data to pass between them."""
import contextlib
import socket
import subprocess
import sys
import time
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent
LARDER = sys.argv[1:] or [SCRIPTS.parent / "larder"]
PEERS = Path(subprocess.check_output([SCRIPTS / "peers"], text=True).strip())
START_SECONDS = 300  # The first start of ./larder builds it.


def requests(field_deadlines):
    yield "MSET text hello empty '' tiny -7 wide 70000 long 5000000000 padded 007"
    yield r'SET binary "\x00\xff\r\n" PXAT 4102444800000'
    yield "SET repeats " + "abc" * 500
    yield "SETRANGE large 600000 end"
    yield "PFADD sketch a b c"
    for size in 5, 3000:
        for i in range(1, size + 1):
            yield f"RPUSH list{size} {i} {'x' * (i % 90)}y"
            yield f"SADD integers{size} {i * 7919}"
            yield f"SADD set{size} m{i}"
            yield f"ZADD scores{size} {i // 3 * 0.1} m{i}"
            yield f"HSET hash{size} f{i} {'v' * (i % 70)}w"
            yield f"XADD stream{size} {i}-1 {'other 1 more' if i % 7 == 0 else 'f'} v{i}"
        yield f"RPUSH list{size} {'z' * 3 * size}"
        yield f"XGROUP CREATE stream{size} readers 0"
        yield f"XREADGROUP GROUP readers ann COUNT 3 STREAMS stream{size} >"
        yield f"XDEL stream{size} 2-1"
        if field_deadlines:
            yield f"HPEXPIREAT hash{size} 4102444800005 FIELDS 1 f1"
            yield f"HPEXPIREAT hash{size} 4102444800002 FIELDS 1 f3"
    yield r'''FUNCTION LOAD "#!lua name=lib\nredis.register_function('f', function() return 7 end)"'''
    yield "SELECT 3"
    yield "SET elsewhere 3"


def questions(field_deadlines):
    """With what the digest leaves out."""
    yield "DEBUG DIGEST"
    yield "PEXPIRETIME binary"
    yield "FCALL f 0"
    for size in 5, 3000:
        yield f"XINFO GROUPS stream{size}"
        yield f"XPENDING stream{size} readers"
        if field_deadlines:
            yield f"HPEXPIRETIME hash{size} FIELDS 3 f1 f2 f3"


def ask(port, lines):
    return subprocess.run([PEERS / "bin/redis-cli", "-p", port], input="\n".join(lines),
                          text=True, capture_output=True).stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


@contextlib.contextmanager
def server(command, folder, *more, crashing=False):
    """Gives its port, and ends it with the SIGTERM that makes it save, or else with SIGKILL."""
    port = free_port()
    options = ["--port", port, "--bind", "127.0.0.1", "--dir", folder, "--save", "3600 1",
               "--enable-debug-command", "yes", "--loglevel", "warning", *more]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as process:
        try:
            limit = time.monotonic() + START_SECONDS
            while ask(port, ["PING"]) != "PONG\n":
                if process.poll() is not None or time.monotonic() > limit:
                    sys.exit(f"{command[0]} did not start")
                time.sleep(0.05)
            yield port
        finally:
            process.kill() if crashing else process.terminate()
    if process.returncode != 0 and not crashing:
        sys.exit(f"{command[0]} did not stop cleanly")
