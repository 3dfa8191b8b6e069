"""Runs one Python program many times, each time in a fresh fork of this interpreter.

The arguments are the names of the standard modules, the program's path, and the descriptors of the requests and the
replies, which `exec/process/server.rs` describes. Every fork has the modules that are imported here, so they are few.
"""

from __future__ import annotations

import _ast
import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import gc
import os
import sys

STANDARD_MODULES = sys.argv[1].split(",")
PATH = sys.argv[2]
FOLDER = os.path.dirname(os.path.realpath(PATH))
REQUESTS, REPLIES = map(int, sys.argv[3:])
STDOUT = sys.stdout
IS_CPYTHON = sys.implementation.name == "cpython"


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def imported_names(path: str) -> list[str]:
    """The modules that a file is sure to import."""
    names = []
    tree = compile(read(path), path, "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    for statement in tree.body:
        if isinstance(statement, _ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom) and not statement.level:
            names.append(statement.module or "")
    return names


def preload_standard_modules() -> None:
    """The folder is that of the build, so it has only files that the program uses."""
    files = [file for file in os.listdir(FOLDER) if file.endswith(".py")]
    for file in files:
        for name in imported_names(os.path.join(FOLDER, file)):
            if name == "runpy":
                # A driver loads a solution with `run_path`, which imports `pkgutil`.
                __import__("runpy")
                __import__("pkgutil")
            elif name.split(".")[0] in STANDARD_MODULES and name + ".py" not in files:
                __import__(name)


def check_forks_are_fresh() -> None:
    if (
        not os.environ.get("PYTHONHASHSEED", "").isdigit()
        or sys.flags.ignore_environment
    ):
        sys.exit("every fork would have the same random hashes")
    files = [getattr(module, "__file__", None) or "" for module in sys.modules.values()]
    if any(file.startswith(FOLDER + os.sep) for file in files):
        sys.exit("a standard module has imported one of the program's")


def fork_for_each_request() -> list[str]:
    """Returns only in a fork, with the fields of its request."""
    with open(REQUESTS, "rb") as requests:
        if IS_CPYTHON:
            gc.freeze()
        for request in requests:
            child = os.fork()
            if child == 0:
                os.close(REPLIES)
                return os.fsdecode(request[:-1]).split("\0")
            _, status, usage = os.wait4(child, 0)
            is_late = os.WIFSIGNALED(status) and os.WTERMSIG(status) == _signal.SIGPROF
            end = b"late" if is_late else b"crashed" if status else b"finished"
            memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            os.write(
                REPLIES,
                b"%s %d %d\n" % (end, (usage.ru_utime + usage.ru_stime) * 1e6, memory),
            )
    sys.exit()


def exit_quickly_if_possible() -> None:
    """Tearing down the interpreter takes longer than a small input, and matters only if an object has a finalizer."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    # The objects of the server are frozen, and so are not listed.
    has_finalizer = any(
        hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))
    )
    if not has_finalizer and sys.stdout is STDOUT and not STDOUT.closed:
        STDOUT.flush()
        os._exit(0)


sys.path[0] = FOLDER
code = compile(read(PATH), PATH, "exec", dont_inherit=True)
preload_standard_modules()
check_forks_are_fresh()
server = sys.modules["__main__"]
main = sys.modules["__main__"] = type(sys)("__main__")
vars(main).update(
    __file__=PATH, __builtins__=builtins, __cached__=None, __annotations__={}
)

stop_at, variable, value, *arguments = fork_for_each_request()
if variable:
    os.environ[variable] = value
sys.argv = [PATH, *arguments]
_signal.setitimer(_signal.ITIMER_PROF, int(stop_at) / 1e6)
try:
    # This frame counts towards the recursion limit, so the program never has more depth than in an ordinary run.
    exec(code, vars(main))  # noqa: S102
except BaseException as error:  # noqa: BLE001
    is_success = isinstance(error, SystemExit) and (
        error.code is None or (type(error.code) is int and error.code == 0)
    )
    if not is_success:
        os._exit(1)
if IS_CPYTHON:
    exit_quickly_if_possible()
