# A narrow pile that settles about `depth` diameters deep: the load passes through many contacts.
params:
  depth: 50
  width: 9.5  # in diameters
  radius: 0.01
  mu: 0.3
  seed: 1
  # The volume fraction is about 0.57 once settled, and 0.45 at the start.
  count: round(0.57 * depth * width^2 * 6 / pi)
  side: 2 * radius * width
  height: count * 4 / 3 * pi * radius^3 / (0.45 * side^2)
time_step: 2.5e-3 * sqrt(radius / 0.01)
seed: seed
model: ccp
materials:
  glass: {density: 2500, friction: mu}
walls:
  - name: box
    container: {min: [0, 0, 0], max: [side, side, 2 * height]}
bodies:
  - name: grain
    sphere: {radius: radius}
    fill: {min: [0, 0, 0], max: [side, side, height]}
    count: count
