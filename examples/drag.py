#!/usr/bin/python3
"""A stage of your own: quadratic drag in still air. It goes first in the step:

ccp-loop -n 240 'examples/drag.py | ccp-collide | ccp-assemble | ccp-solve | ccp-integrate'
"""

import argparse
import math
import signal
import sys

import ccp_frame
import numpy as np

SPHERE_DRAG_COEFFICIENT = 0.47


def slow_down(frame: ccp_frame.Frame, density: float) -> None:
    """Solve dv/dt = -k |v| v exactly over one step, so that no step is too long for it."""
    bodies = frame.tables["bodies"]
    area = np.pi * bodies["radius"] ** 2
    k = density * SPHERE_DRAG_COEFFICIENT * area / (2 * bodies["mass"])
    speed = np.linalg.norm(bodies["velocity"], axis=1)
    bodies["velocity"] /= (1 + k * speed * frame.tables["world"]["time_step"])[:, np.newaxis]


def main() -> None:
    parser = argparse.ArgumentParser(description="Slow the bodies of each frame by air drag.")
    parser.add_argument("--density", type=float, default=1.2, help="of the air (default: 1.2)")
    density = parser.parse_args().density
    if not 0 <= density < math.inf:
        parser.error("--density must be finite and not negative")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        for frame in ccp_frame.read(sys.stdin.buffer):
            # Later in a step, the contacts and the problem already depend on the velocities.
            if frame.stage != ccp_frame.START:
                sys.exit("drag.py: this stage goes before ccp-collide")
            slow_down(frame, density)
            ccp_frame.write(sys.stdout.buffer, frame)
    except ccp_frame.FrameError as error:
        sys.exit(f"drag.py: {error}")


if __name__ == "__main__":
    main()
