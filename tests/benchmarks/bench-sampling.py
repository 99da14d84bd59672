#!/usr/bin/env python3
"""bench-sampling.py CLI [ROUNDS]: what sampling costs a busy program, beside perf record.

The program times its own work, so the recorders' start and end do not count. The ways of running it
take turns, and each is compared with the plain run of the same round.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# About a second of sorting, below 20 KiB of stack, as in a deep tree of widgets.
PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int numbers[20000];

static int compare (const void *a, const void *b) { return *(int *) a - *(int *) b; }

static double now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static __attribute__ ((noinline)) int descend (int depth)
{
  volatile char room[320] = "";
  if (depth > 0)
    return descend (depth - 1) + room[0];
  for (int i = 0; i < 20000; i++)
    numbers[i] = rand ();
  qsort (numbers, 20000, sizeof (int), compare);
  return 0;
}

int main (void)
{
  double begin = now ();
  for (int i = 0; i < 500; i++)
    descend (60);
  printf ("%f\n", now () - begin);
}
"""


def main():
    cli = sys.argv[1]
    n_rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 15

    with tempfile.TemporaryDirectory() as folder:
        program, out = Path(folder, "busy"), Path(folder, "out")
        subprocess.run(["cc", "-O2", "-xc", "-o", program, "-"], input=PROGRAM.encode(), check=True)

        ways = {"plain": []}
        for sampler in ["auto", "timer"]:
            ways[f"record --sampler={sampler}"] = [cli, "record", f"--sampler={sampler}", "-o", out]
        if shutil.which("perf"):
            perf = "perf record --call-graph dwarf"
            ways[perf] = [*perf.split(), "--no-buildid-cache", "-o", out]

        seconds = {name: [] for name in ways}
        sizes = {}
        for _ in range(n_rounds):
            for name, command in ways.items():
                run = subprocess.run([*command, program], capture_output=True, check=True)
                seconds[name].append(float(run.stdout))
                sizes[name] = out.stat().st_size if command else 0
                out.unlink(missing_ok=True)

    print(f"{'':32}{'median':>9}{'slower':>9}{'size':>13}")
    for name, times in seconds.items():
        ratio = statistics.median(time / plain for time, plain in zip(times, seconds["plain"]))
        median = statistics.median(times)
        print(f"{name:32}{median:7.3f} s{ratio - 1:9.1%}{sizes[name] / 1000:10,.0f} kB")


if __name__ == "__main__":
    main()
