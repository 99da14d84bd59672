#!/usr/bin/env python3
"""Pack a recording of the gallery as the sample: pack.py IN.syscap OUT.syscap.gz

A program cannot hand over its own name, so the process frame is added here.
"""

import gzip
import struct
import sys
from pathlib import Path

HEADER_SIZE = 256
PROCESS_FRAME = 4


def main() -> None:
    capture = Path(sys.argv[1]).read_bytes()
    pid, time_ns = struct.unpack_from("<iq", capture, HEADER_SIZE + 4)
    process = struct.pack("<HhiqB7x8s", 32, -1, pid, time_ns, PROCESS_FRAME, b"gallery")
    Path(sys.argv[2]).write_bytes(gzip.compress(capture + process, mtime=0))


if __name__ == "__main__":
    main()
