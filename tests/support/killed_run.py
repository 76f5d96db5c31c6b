"""Kills a process that is asking a fake service, at a point where it is known what was saved."""

import subprocess
import sys
import threading

from tests.support.fakes import Response


def kill_after_six_replies(fake, script, *arguments):
    stuck, killed = threading.Event(), threading.Event()

    def hold(request, number):
        """Six are answered. Once four more are waiting, those six have been saved."""
        if number < 6 or killed.is_set():
            return None
        if number == 9:
            stuck.set()
        killed.wait(60)
        return Response(500)

    fake.before = hold
    process = subprocess.Popen([sys.executable, "-c", script, *arguments])
    try:
        assert stuck.wait(60)
    finally:
        process.kill()
        process.wait()
        killed.set()
