"""Faults that strike at the n-th event of a kind. Only a forked victim may install them."""

import os
import resource
import signal
import sqlite3
import sys
import threading
from collections import Counter

_FILE_EVENTS = {"open", "os.scandir", "os.remove", "os.rename", "os.mkdir", "os.truncate"}


class Tripwire:
    """Events are SQL statements that write, commits, and operations on the files in `folder`."""

    def __init__(self, folder, kind=None, number=None, strike=None):
        self.counts, self._counting = Counter(), threading.Lock()
        self._folder, self._point, self._strike = str(folder), (kind, number), strike

    def install(self):
        connect, fsync = sqlite3.connect, os.fsync

        def traced(*arguments, **options):
            self._pass("file")
            db = connect(*arguments, **options)
            db.set_trace_callback(self._on_statement)
            return db

        def synced(descriptor):
            self._pass("file")
            fsync(descriptor)
            self._pass("file")

        sqlite3.connect, os.fsync = traced, synced
        sys.addaudithook(self._on_audit)

    def _on_statement(self, statement):
        verb = statement.split(maxsplit=1)[0].upper()
        if verb in ("INSERT", "REPLACE", "UPDATE", "DELETE", "--"):  # the last, inside FTS5
            self._pass("write")
        elif verb == "COMMIT" or statement.startswith("BEGIN IMMEDIATE"):
            self._pass("commit")

    def _on_audit(self, event, arguments):
        if event in _FILE_EVENTS and str(arguments[0]).startswith(self._folder):
            self._pass("file")

    def _pass(self, kind):
        with self._counting:
            self.counts[kind] = number = self.counts[kind] + 1
        if (kind, number) == self._point:
            self._strike()


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk(size):
    """The system refuses every write past `size` bytes into a file, and cuts one short."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def kill_inside_a_write(size):
    """The write that is cut short is the last, so a page of the log or a row is left torn."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    fill_disk(size)
