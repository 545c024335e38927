# A sphere `ratio` times as heavy as a grain rests on a bed of grains. It nearly spans the box, so
# that it cannot push them aside and stand on the floor.
params:
  count: 1000
  ratio: 2500
  width: 10  # in grain diameters
  radius: 0.01
  density: 2500
  mu: 0.3
  seed: 1
  grain_volume: 4 / 3 * pi * radius^3
  side: 2 * radius * width
  height: count * grain_volume / (0.45 * side^2)
  load_radius: 0.48 * side
time_step: 2.5e-3 * sqrt(radius / 0.01)
seed: seed
model: ccp
materials:
  glass: {density: density, friction: mu}
walls:
  - name: box
    container: {min: [0, 0, 0], max: [side, side, 2 * (height + side)]}
bodies:
  - name: load
    sphere: {radius: load_radius}
    mass: ratio * density * grain_volume
    position: [side / 2, side / 2, height + load_radius]
  - name: grain
    sphere: {radius: radius}
    fill: {min: [0, 0, 0], max: [side, side, height]}
    count: count
