"""Two bodies in every format that ccp-import reads, for tests/import*.bats."""
import io
import subprocess

import ccp_frame
import numpy as np
from scenes import same

HEAD = "ITEM: TIMESTEP\n40\nITEM: NUMBER OF ATOMS\n2\n"
BOX = "ITEM: BOX BOUNDS ff ff ff\n-1 3\n0 8\n2 4\n"
DUMP = HEAD + BOX + """ITEM: ATOMS id type x y z vx vy vz omegax omegay omegaz radius mass
1 1 0 2 2.5 1 2 3 4 5 6 0.25 7
2 3 1 6 3.5 0 0 -1 0 0.5 0 0.5 9
"""
DATA = f"""a title

2 atoms
3 atom types
-1 3 xlo xhi
0 8 ylo yhi
2 4 zlo zhi

Atoms # sphere

1 1 0.5 {7 / (np.pi / 48)!r} 0 2 2.5
2 3 1 {9 / (np.pi / 6)!r} 1 6 3.5

Velocities

1 1 2 3 4 5 6
2 0 0 -1 0 0.5 0
"""
XYZ = """2
Lattice="4 0 0 0 8 0 0 0 2" Origin="-1 0 2" pbc="F F F" \
Properties=id:I:1:type:I:1:pos:R:3:velo:R:3:omega:R:3:radius:R:1:mass:R:1
0 1 0 2 2.5 1 2 3 4 5 6 0.25 7
1 3 1 6 3.5 0 0 -1 0 0.5 0 0.5 9
"""
CSV = """id,type,x,y,z,vx,vy,vz,wx,wy,wz,radius,mass
0,1,0,2,2.5,1,2,3,4,5,6,0.25,7
1,3,1,6,3.5,0,0,-1,0,0.5,0,0.5,9
"""
BODIES = {"id": [0, 1], "type": [1, 3], "position": [[0, 2, 2.5], [1, 6, 3.5]],
          "velocity": [[1, 2, 3], [0, 0, -1]], "angular_velocity": [[4, 5, 6], [0, 0.5, 0]],
          "radius": [0.25, 0.5], "mass": [7, 9]}


def dump(headings, *rows, box=BOX):
    return HEAD + box + "\n".join([f"ITEM: ATOMS {headings}", *rows, ""])


def attempt(text, *options):
    with open("f", "wb") as file:
        file.write(text if isinstance(text, bytes) else text.encode())
    return subprocess.run(["ccp-import", *options, "f"], capture_output=True, timeout=20)


def frames(text, *options):
    done = attempt(text, *options)
    assert done.returncode == 0, (text, done.stderr)
    return list(ccp_frame.read(io.BytesIO(done.stdout)))


def bodies(text, *options):
    (frame,) = frames(text, *options)
    return frame.tables["bodies"]


def expect(text, *options, **columns):
    found = bodies(text, *options)
    for name, values in columns.items():
        same(found[name], values, 1e-14)


def refuses(message, text, *options):
    done = attempt(text, *options)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1), (text, done)
    assert message in done.stderr.decode(), (message, done.stderr)
