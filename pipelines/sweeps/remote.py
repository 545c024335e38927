"""A case's trip to another host: an archive goes out on its job's input, and one comes back."""
import base64
import io
import os
import shutil
import tarfile
from pathlib import Path

from .folder import RESULTS

INPUTS = Path("snapshot")
# The job fails only if the host does, so that GNU Parallel tries another host but repeats no run.
# It would take a pair of braces for its own.
COMMAND = """
type ccp-run > /dev/null && job=$(mktemp -d) || exit
trap 'rm -rf "$job"' EXIT
cd "$job" && base64 -d | tar -xmf - && mkdir results &&
bash run-case words results && cd results && tar -cf - *
""".strip().replace("&&\n", "&& ").replace("\n", "; ")


def pack(script: Path, words: Path, snapshot: Path) -> bytes:
    """A line of base64."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.add(script, "run-case")
        tar.add(words, "words")
        tar.add(snapshot, INPUTS)
    return base64.b64encode(archive.getvalue()) + b"\n"


def unpack(archive: Path, folder: Path) -> None:
    """Copies a case's results. If they are not whole, its log has what ssh or the host said."""
    try:
        with tarfile.open(archive, "r:") as tar:
            members = {member.name: member for member in tar if member.isfile()}
            for name in RESULTS:
                if name in members and (source := tar.extractfile(members[name])):
                    with open(folder / name, "wb") as target:
                        shutil.copyfileobj(source, target)
                        target.flush()
                        os.fsync(target.fileno())
    except tarfile.TarError:
        said = Path(f"{archive}.err").read_bytes()
        (folder / "log").write_bytes(said or b"the host sent back no results that can be read\n")
    archive.unlink()
