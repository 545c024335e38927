# A light ball rises through grains in a tank that is shaken sideways (after Negrut et al. 2011).
params:
  count: 4000
  radius: 0.01
  depth: radius * cbrt(max(count, 100) * 4 / 3 * pi / (0.6 * 1.5^2))  # of the settled bed
  side: 1.5 * depth
  ball: 0.3 * depth  # its radius
  density: 2500
  ratio: 0.2  # of the ball's density to a grain's
  mu: 0.1
  amplitude: side / 4
  shaking: 4  # the tank's greatest acceleration, over gravity
  time_step: 2.5e-3 * sqrt(radius / 0.01)
  seed: 1
time_step: time_step
seed: seed
model: coulomb
materials:
  glass: {density: density, friction: mu}
  foam: {density: ratio * density, friction: mu}
walls:
  - name: tank
    container: {min: [0, 0, 0], max: [side, side, 10 * depth]}
    shake: {amplitude: [amplitude, 0, 0], frequency: sqrt(shaking * 9.81 / amplitude) / (2 * pi)}
bodies:
  - {name: ball, sphere: {radius: ball}, position: [side / 2, side / 2, ball], material: foam}
  - name: grain
    sphere: {radius: radius}
    fill: {min: [0, 0, 0], max: [side, side, 1.8 * depth + 2 * radius]}
    count: count
    material: glass
