"""Close a process in, for good, before it runs a student's code.

Landlock decides which files it may touch, and keeps its signals in. A seccomp filter takes away
what Landlock does not cover: sockets of any kind, new processes, and file metadata.
"""

import ctypes
import errno
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from course_lib.settings import MB, Limits

_PACKAGE = Path(__file__).resolve().parents[1]
_SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/local/share/fonts "
    "/usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom "
    "/sys/devices/system/cpu"
)
_PROGRAMS = ("/bin", "/usr/bin", "/usr/local/bin", str(Path(sys.executable).resolve().parent))
_REFUSED = (
    "socket connect io_uring_setup setsid setpgid unshare setns ptrace fallocate truncate "
    "memfd_create memfd_secret shmget shmat shmctl msgget msgsnd msgctl semget semop semctl "
    "mq_open add_key request_key keyctl setpriority ioprio_set sched_setaffinity "
    "sched_setattr sched_setparam sched_setscheduler"
)
# These succeed and do nothing, so that copying a file within the scratch folder still works.
_IGNORED = (
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat "
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
)
_SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"
# fchmodat2, setxattrat, removexattrat, file_setattr: too new for libseccomp to know by name.
_NEWER = (452, 463, 466, 469)
_CLONE_THREAD, _SOCK_DGRAM, _F_SETOWN, _F_SETOWN_EX = 0x10000, 2, 8, 15
_TRUNCATE_ABI, _SIGNAL_SCOPE_ABI = 3, 6


def obstacle() -> str:
    """Why this machine cannot confine a process; "" if it can."""
    if sys.platform != "linux":
        return "Landlock exists only on Linux"
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return "this kernel has no Landlock"
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return "libseccomp is not installed"
    return ""


def readable_paths(course_root: Path) -> list[str]:
    """Python's own files and the kit: every installed library except the rest of ours."""
    prefixes = {Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)}
    sites = [
        Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))
    ]
    wanted = [*map(Path, _SYSTEM.split()), *sites]
    wanted += [prefix / name for prefix in prefixes for name in ("lib", "lib64", "pyvenv.cfg")]
    roots = {path.resolve() for path in wanted if path.exists()}
    closed = {course_root.resolve(), _PACKAGE}
    for root in roots:  # other installed copies
        for pattern in ("course_lib", "python*/*-packages/course_lib"):
            closed.update(path.resolve() for path in root.glob(pattern))
    return sorted({str(path) for root in roots for path in _around(root, closed)}) + [
        str(_PACKAGE / "kit")
    ]


def _around(path: Path, closed: set[Path]) -> Iterator[Path]:
    """Landlock only allows, so a folder that holds something closed is allowed piece by piece."""
    if path in closed:
        return
    if not any(inner.is_relative_to(path) for inner in closed):
        yield path
        return
    for child in path.iterdir():
        if child.exists() and not child.is_symlink():
            yield from _around(child, closed)


def limit_resources(limits: Limits) -> bool:
    """Set the limits, and say whether the machine has all the memory that they promise."""
    if sys.platform != "linux":
        return True
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    memory = int(in_use + limits.memory_mb * MB)
    for kind, most in (
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, limits.scratch_mb * MB),
        (resource.RLIMIT_CPU, limits.hand_in_seconds + 10),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        most = int(most if ceiling == resource.RLIM_INFINITY else min(most, ceiling))
        resource.setrlimit(kind, (most, most))
    installed = os.sysconf("SC_PHYS_PAGES") * resource.getpagesize()
    return resource.getrlimit(resource.RLIMIT_AS)[0] == memory and installed >= memory - in_use


def prepare(readable: list[str], limits: Limits) -> None:
    """Work out, before a fork, what is the same for every process."""
    _reading_rules(tuple(readable), limits.subprocesses)
    _filter(_abi(), limits.subprocesses)


def confine(readable: list[str], scratch: str, limits: Limits) -> None:
    _restrict_files(readable, scratch, limits.subprocesses)
    _drop_capabilities()
    _filter(_abi(), limits.subprocesses).load()


def _abi() -> int:
    from py_landlock import landlock_sys

    return int(landlock_sys.get_abi_version())


@cache
def _reading_rules(readable: tuple[str, ...], programs: bool) -> list[tuple[bytes, int]]:
    from py_landlock import AccessFs

    read = AccessFs.READ_FILE | (AccessFs.EXECUTE if programs else 0)
    rules = [
        (path, read | (AccessFs.READ_DIR if os.path.isdir(path) else 0))
        for path in (*readable, *(_PROGRAMS if programs else ()))
    ]
    # Imports list the folders of installed libraries, even one that is allowed piece by piece.
    rules += [(path, AccessFs.READ_DIR) for path in sys.path if _is_library(path)]
    rules += [(os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE)]
    return [(os.fsencode(path), int(access)) for path, access in rules]


def _restrict_files(readable: list[str], scratch: str, programs: bool) -> None:
    from py_landlock import AccessFs, abi, landlock_sys, prctl

    version = landlock_sys.get_abi_version()
    everything = abi.get_supported_fs(version)
    special = AccessFs.EXECUTE | AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK
    rules = [
        *_reading_rules(tuple(readable), programs),
        (os.fsencode(scratch), everything & ~special),
    ]

    # The library's high-level class resolves each path again, which costs more than the fork.
    ruleset = landlock_sys.create_ruleset(
        landlock_sys.RulesetAttr(
            everything, abi.get_supported_net(version), abi.get_supported_scope(version)
        )
    )
    for path, access in rules:
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:  # there is nothing to allow
            continue
        landlock_sys.add_rule(ruleset, landlock_sys.PathBeneathAttr(access, handle))
        os.close(handle)
    prctl.set_no_new_privs()
    landlock_sys.restrict_self(ruleset, None)
    os.close(ruleset)


def _is_library(path: str) -> bool:
    return path.endswith("-packages") or path.startswith(os.path.join(sys.base_prefix, "lib"))


def _drop_capabilities() -> None:
    """Root could otherwise raise its limits again."""
    version_3_of_this_process = (ctypes.c_uint32 * 2)(0x20080522, 0)
    if ctypes.CDLL(None).capset(version_3_of_this_process, (ctypes.c_uint32 * 6)()):
        raise OSError("capabilities could not be dropped")


@cache
def _filter(abi: int, subprocesses: bool) -> Any:
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse, absent = seccomp.ERRNO(errno.EPERM), seccomp.ERRNO(errno.ENOSYS)

    def rule(action: int, names: str, *conditions: seccomp.Arg) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                calls.add_rule(action, name, *conditions)

    rule(refuse, _REFUSED)
    rule(seccomp.ERRNO(0), _IGNORED)
    rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, _SOCK_DGRAM, _SOCK_DGRAM))
    rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    for number in _NEWER:
        calls.add_rule(absent, number)
    if not subprocesses:
        rule(refuse, "fork vfork")
        rule(refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
        rule(absent, "clone3")  # its flags cannot be read; threads then start through clone
    if abi < _TRUNCATE_ABI:  # Landlock then minds O_TRUNC only on a file that is opened to write
        rule(absent, "openat2")  # its flags cannot be read
        for name, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                mask = os.O_ACCMODE | os.O_TRUNC
                rule(refuse, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, mode | os.O_TRUNC))
    if abi < _SIGNAL_SCOPE_ABI:
        rule(refuse, _SIGNALS)
        for command in (_F_SETOWN, _F_SETOWN_EX):
            rule(refuse, "fcntl", seccomp.Arg(1, seccomp.MASKED_EQ, 0xFFFFFFFF, command))
    return calls
