# A ball goes down a slope, rolling if mu is at least 2/7 of the slope's tangent.
params:
  angle: 20  # in degrees
  mu: 0.3
  radius: 0.02
  tilt: radians(angle)
time_step: 1e-3
materials:
  wood: {density: 700, friction: mu}
walls:
  - {name: slope, plane: {normal: [sin(tilt), 0, cos(tilt)]}}
bodies:
  - name: ball
    sphere: {radius: radius}
    position: [radius * sin(tilt), 0, radius * cos(tilt)]
