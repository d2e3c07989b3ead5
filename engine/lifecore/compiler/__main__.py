"""`python -m lifecore.compiler FILE PARENT` compiles to a file, for that process."""

import marshal
import sys
from pathlib import Path

from lifecore.compiler.modules import all_object_codes
from lifecore.system.processes import serve

if __name__ == "__main__":
    serve(int(sys.argv[2]))
    Path(sys.argv[1]).write_bytes(marshal.dumps(all_object_codes()))
