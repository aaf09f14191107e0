"""Steps that go wrong in each way that a real analysis could. The child process imports them."""

import os
import signal
import time
from pathlib import Path

from batch.outcome import Outcome, TooLittleHistory


def count(cycle):
    print("chatter from a library", flush=True)
    return Outcome({}, model={"events": cycle.events.height, "niceness": os.nice(0)}), []


def fail(cycle):
    raise ZeroDivisionError("a bug")


def wait(cycle):
    raise TooLittleHistory("It needs more events.")


def die(cycle):
    os.kill(os.getpid(), signal.SIGKILL)


def hang(cycle):
    Path(os.environ["PID_FILE"]).write_text(str(os.getpid()))
    time.sleep(600)
