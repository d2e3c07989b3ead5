"""`python -m lifecore.compiler FILE PARENT` compiles the kernels to FILE for process PARENT."""

import marshal
import sys
from pathlib import Path

from lifecore.compiler.modules import all_object_codes
from lifecore.system.processes import serve

if __name__ == "__main__":
    serve(int(sys.argv[2]))
    Path(sys.argv[1]).write_bytes(marshal.dumps(all_object_codes()))
