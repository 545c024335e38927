# Spheres fall into an open box and settle (De et al. 2019, section V).
params:
  count: 10000
  radius: 0.01
  height: 50 * radius  # of the cloud at the start
  # 0.04 m^2 of floor a thousand spheres, but never too narrow for a few
  side: radius * max(20 * sqrt(count / 1000), 3)
  density: 2500
  mu: 0.3
  time_step: 2.5e-3 * sqrt(radius / 0.01)
  seed: 1
time_step: time_step
seed: seed
model: ccp
materials:
  glass: {density: density, friction: mu}
walls:
  - name: box
    container: {min: [0, 0, 0], max: [side, side, 2 * height]}
    material: glass
bodies:
  - name: grain
    sphere: {radius: radius}
    fill: {min: [0, 0, 0], max: [side, side, height]}
    count: count
    material: glass
