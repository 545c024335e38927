# A heavy cylinder comes to rest on spheres in a round tank (Heyn et al. 2013, test problem 3).
# Without friction it would sink, so only the frozen step is solved with --model frictionless.
params:
  count: 1000
  radius: 0.1
  mass: 6.28
  load: 1000  # the cylinder's mass
  tank: 15 * radius  # its radius
  half: tank / sqrt(2)  # of the square within it, where the spheres start
  height: max(count * 4 / 3 * pi * radius^3 / (0.4 * 4 * half^2), 3 * radius)
  mu: 0.3
  time_step: 0.005 * sqrt(radius / 0.1)
  seed: 1
time_step: time_step
seed: seed
model: coulomb
materials:
  steel: {friction: mu}
walls:
  - {name: floor, plane: {normal: [0, 0, 1]}, material: steel}
  - {name: side, tube: {radius: tank}, material: steel}
bodies:
  - name: load
    cylinder: {radius: 0.75 * tank, length: 0.25 * tank}
    mass: load
    position: [0, 0, height + tank]
    material: steel
  - name: sphere
    sphere: {radius: radius}
    mass: mass
    fill: {min: [-half, -half, 0], max: [half, half, height]}
    count: count
    material: steel
