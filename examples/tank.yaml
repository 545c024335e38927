# Frictionless spheres settle in a round tank (Heyn et al. 2013, test problems 1 and 2).
params:
  count: 1000
  radius: 0.1
  mass: 6.28
  tank: 20 * radius  # its radius
  half: tank / sqrt(2)  # of the square within it, where the spheres start
  height: max(count * 4 / 3 * pi * radius^3 / (0.35 * 4 * half^2), 3 * radius)
  mu: 0.3  # for the other models
  time_step: 0.005 * sqrt(radius / 0.1)
  seed: 1
time_step: time_step
seed: seed
model: frictionless
materials:
  steel: {friction: mu}
walls:
  - {name: floor, plane: {normal: [0, 0, 1]}, material: steel}
  - {name: side, tube: {radius: tank}, material: steel}
bodies:
  - name: sphere
    sphere: {radius: radius}
    mass: mass
    fill: {min: [-half, -half, 0], max: [half, half, height]}
    count: count
    material: steel
