#!/usr/bin/env python3
"""bench-trace-dat.py CLI [EVENTS…]: loading a trace.dat, beside trace-cmd report.

It makes up a recording of four CPUs on which threads wake each other, make system calls and are
interrupted. trace-cmd converts that to the compressed version 7, which is what it records today.
Memory is what the process allocates, without the pages of mapped files.
"""

import importlib
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
measuring = importlib.import_module("bench-perf")

PAGE_SIZE = 4096
N_CPUS = 4
N_THREADS = 12  # Of each CPU.
DELTA_NS = 2500

COMMON = ["unsigned short common_type", "unsigned char common_flags",
          "unsigned char common_preempt_count", "int common_pid"]
SIZES = {"unsigned short": "H", "unsigned char": "B", "int": "i", "long": "q", "char": "16s"}
CONVERSIONS = {"int": "%d", "long": "%ld", "char": "%s"}

# Their ids are their places here, from 1.
EVENTS = {
    "sched/sched_switch": ["char prev_comm[16]", "int prev_pid", "int prev_prio", "long prev_state",
                           "char next_comm[16]", "int next_pid", "int next_prio"],
    "sched/sched_waking": ["char comm[16]", "int pid", "int prio", "int target_cpu"],
    "sched/sched_wakeup": ["char comm[16]", "int pid", "int prio", "int target_cpu"],
    "irq/softirq_entry": ["int vec"],
    "irq/softirq_exit": ["int vec"],
    "syscalls/sys_enter_read": ["long __syscall_nr", "long fd", "long buf", "long count"],
    "syscalls/sys_exit_read": ["long __syscall_nr", "long ret"],
}
SWITCH, WAKING, WAKEUP, SOFTIRQ_ENTRY, SOFTIRQ_EXIT, READ, READ_EXIT = range(1, 8)

HEADER_PAGE = ("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
               "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
               "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
               "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n")


def sized(text: str, size: str = "Q") -> bytes:
    return struct.pack("<" + size, len(text)) + text.encode()


def get_layout(fields: list[str]) -> str:
    return "<" + "".join(SIZES[field.rsplit(" ", 1)[0]] for field in fields)


def describe(number: int, name: str, own: list[str]) -> str:
    text, fields = f"name: {name}\nID: {number}\nformat:\n", COMMON + own
    for i, field in enumerate(fields):
        offset, size = (struct.calcsize(get_layout(part)) for part in (fields[:i], [field]))
        text += f"\tfield:{field};\toffset:{offset};\tsize:{size};\tsigned:{int(i >= 3)};\n"
        text += "\n" if i in (len(COMMON) - 1, len(fields) - 1) else ""

    pairs = [field.removesuffix("[16]").split() for field in own]
    printed = " ".join(f"{name}={CONVERSIONS[kind]}" for kind, name in pairs)
    return text + f'print fmt: "{printed}", ' + ", ".join(f"REC->{n}" for _, n in pairs) + "\n"


def list_tids(cpu: int) -> list[int]:
    return [1000 + cpu * N_THREADS + i for i in range(N_THREADS)]


def get_comm(tid: int) -> bytes:
    return b"worker-%d" % tid


def make_round(cpu: int) -> list[bytes]:
    """Each thread reads, wakes the next and sleeps."""
    layouts = [get_layout(COMMON + own) for own in EVENTS.values()]
    tids, records = list_tids(cpu), []
    for tid, next_tid in zip(tids, tids[1:] + tids[:1]):
        woken = (get_comm(next_tid), next_tid, 120)
        for number, *values in [
            (READ_EXIT, 0, 64), (READ, 0, 3, 0x7FFE0000, 64), (READ_EXIT, 0, 64),
            (SOFTIRQ_ENTRY, 1), (SOFTIRQ_EXIT, 1), (WAKING, *woken, cpu), (WAKEUP, *woken, cpu),
            (READ, 0, 4, 0x7FFE0000, 64), (SWITCH, get_comm(tid), tid, 120, 1, *woken),
        ]:
            data = struct.pack(layouts[number - 1], number, 0, 0, tid, *values)
            records.append(struct.pack("<I", DELTA_NS << 5 | len(data) // 4) + data)
    return records


def make_pages(cpu: int, n_events: int) -> bytearray:
    records, pages, page = make_round(cpu), bytearray(), bytearray()
    time_ns = 10**9 + cpu * 100
    for i in range(n_events + 1):
        record = records[i % len(records)]
        if i == n_events or 16 + len(page) + len(record) > PAGE_SIZE:
            pages += (struct.pack("<QQ", time_ns, len(page)) + page).ljust(PAGE_SIZE, b"\0")
            time_ns, page = 10**9 + cpu * 100 + i * DELTA_NS, bytearray()
        page += record
    return pages


def write(path: Path, n_events: int) -> None:
    head = b"\x17\x08\x44tracing6\0\0\x08" + struct.pack("<I", PAGE_SIZE)
    head += b"header_page\0" + sized(HEADER_PAGE) + b"header_event\0" + sized("#\n")
    head += struct.pack("<II", 0, len(EVENTS))
    for number, (path_name, own) in enumerate(EVENTS.items(), 1):
        system, name = path_name.split("/")
        head += system.encode() + b"\0" + struct.pack("<I", 1) + sized(describe(number, name, own))

    tids = [tid for cpu in range(N_CPUS) for tid in list_tids(cpu)]
    head += sized("", "I") * 2 + sized("".join(f"{t} {get_comm(t).decode()}\n" for t in tids))
    head += struct.pack("<I", N_CPUS) + b"options  \0\0\0flyrecord\0"

    with path.open("wb") as out:
        out.seek(4 * PAGE_SIZE)
        for cpu in range(N_CPUS):
            pages = make_pages(cpu, n_events // N_CPUS)
            head += struct.pack("<QQ", out.tell(), len(pages))
            out.write(pages)
        out.seek(0)
        out.write(head)


def main() -> None:
    if not shutil.which("trace-cmd"):
        print("trace-cmd is not installed")
        sys.exit(77)

    with tempfile.TemporaryDirectory() as name:
        plain, packed = Path(name) / "plain.dat", Path(name) / "packed.dat"

        print("| Events | Version | File | `trace-cmd report` | `info` | As fast | Bytes each |")
        for n_events in [int(word) for word in sys.argv[2:]] or [10**6, 10**7]:
            write(plain, n_events)
            subprocess.run(["trace-cmd", "convert", "--file-version", "7", "--compression", "zstd",
                            "-i", plain, "-o", packed], check=True, capture_output=True)
            for version, path in (("6", plain), ("7, zstd", packed)):
                ours = (sys.argv[1], "info", "--strict", str(path))
                theirs = measuring.measure_time("trace-cmd", "report", "-i", str(path))
                own = measuring.measure_time(*ours)
                print(
                    f"| {n_events:,} | {version} | {path.stat().st_size / 1e6:,.0f} MB "
                    f"| {theirs:.2f} s | {own:.2f} s | {theirs / own:.1f} "
                    f"| {measuring.measure_memory(*ours) / n_events:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
