#!/usr/bin/env python3
"""bench-perf.py CLI [SAMPLES…]: from perf.data to its call tree, beside perf report.

It records a program with thousands of different stacks, and repeats those samples with later times.
Memory is what the process allocates, without the pages of the mapped file.
"""

import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = r"""
static unsigned state = 1;
static void step (int depth);

#define FUNCTION(name) \
  static void name (int depth) \
  { if (depth) step (depth - 1); else for (volatile int i = 0; i < 9999; i++); }
FUNCTION (parse) FUNCTION (measure) FUNCTION (layout) FUNCTION (paint)

static void step (int depth)
{
  static void (*const functions[]) (int) = { parse, measure, layout, paint };

  state = state * 1103515245 + 12345;
  functions[state >> 16 & 3] (depth);
}

int main (void) { for (int i = 0; i < 200000; i++) step (5); }
"""

SAMPLE = 9
END_OF_ROUND = struct.pack("<IHH", 68, 0, 8)
TIME_OFFSET = 24  # After the header, the address and the thread.
DATA_SECTION_OFFSET = 40
FEATURES_OFFSET = 72


def record(folder: Path) -> bytes:
    (folder / "tree.c").write_text(PROGRAM)
    subprocess.run(["cc", "-g", "-O0", "-o", "tree", "tree.c"], cwd=folder, check=True)
    command = "perf record -q -N -g -e cpu-clock:u -F 4000 -o seed.data ./tree"
    if not shutil.which("perf") or subprocess.run(command.split(), cwd=folder).returncode != 0:
        print("perf cannot record here")
        sys.exit(77)
    return (folder / "seed.data").read_bytes()


def enlarge(seed: bytes, n_samples: int, path: Path) -> None:
    begin, size = struct.unpack_from("<QQ", seed, DATA_SECTION_OFFSET)
    samples, others, at = [], [], begin
    while at < begin + size:
        kind, _, length = struct.unpack_from("<IHH", seed, at)
        if kind == SAMPLE:
            samples.append(bytearray(seed[at:at + length]))
        elif kind != 4:  # The process must not exit.
            others.append(seed[at:at + length])
        at += length

    (first_ns,) = struct.unpack_from("<Q", samples[0], TIME_OFFSET)
    with path.open("wb") as out:
        out.write(seed[:begin] + b"".join(others))
        for i in range(n_samples):
            sample = samples[i % len(samples)]
            struct.pack_into("<Q", sample, TIME_OFFSET, first_ns + i * 250000)
            out.write(sample + END_OF_ROUND if i % 2000 == 1999 else sample)

        growth = out.tell() - at
        features = seed[FEATURES_OFFSET:FEATURES_OFFSET + 32]
        n_features = int.from_bytes(features, "little").bit_count()
        for offset, length in struct.iter_unpack("<QQ", seed[at:at + 16 * n_features]):
            out.write(struct.pack("<QQ", offset + growth, length))
        out.write(seed[at + 16 * n_features:])
        out.seek(DATA_SECTION_OFFSET + 8)
        out.write(struct.pack("<Q", size + growth))


def measure_time(*command: str) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return sorted(times)[1]


def measure_memory(*command: str) -> int:
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("RssAnon:"):
                    peak = max(peak, int(line.split()[1]) * 1024)
    return peak


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seed = record(folder)
        path = folder / "perf.data"
        ours = (sys.argv[1], "flame", "--weight=cpu", str(path))

        print("| Samples | File | `perf report --stdio` | `flame` | Times as fast | Bytes each |")
        for n_samples in [int(word) for word in sys.argv[2:]] or [10**6, 10**7]:
            enlarge(seed, n_samples, path)
            theirs = measure_time("perf", "report", "--stdio", "-i", str(path))
            own = measure_time(*ours)
            print(
                f"| {n_samples:,} | {path.stat().st_size / 1e6:,.0f} MB | {theirs:.2f} s "
                f"| {own:.2f} s | {theirs / own:.1f} "
                f"| {measure_memory(*ours) / n_samples:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
