# A level drum turns, and lifts its bed of spheres to an angle.
params:
  count: 3000
  radius: 0.01
  filling: 0.3  # the share of the drum that the bed takes up
  bore: radius * cbrt(max(count, 50) * 4 / 3 / (0.6 * filling))  # the drum's radius, and its length
  froude: 0.03  # the wall's centripetal acceleration, over gravity
  spin: sqrt(froude * 9.81 / bore)
  density: 2500
  mu: 0.6
  time_step: 2.5e-3 * sqrt(radius / 0.01)
  seed: 1
time_step: time_step
seed: seed
model: coulomb
materials:
  glass: {density: density, friction: mu}
walls:
  - {name: drum, tube: {radius: bore}, orientation: [1, 1, 0, 0],
     angular_velocity: &turning [0, spin, 0]}
  - {name: front, plane: {normal: [0, 1, 0]}, position: [0, -bore / 2, 0],
     angular_velocity: *turning}
  - {name: back, plane: {normal: [0, -1, 0]}, position: [0, bore / 2, 0],
     angular_velocity: *turning}
bodies:
  - name: grain
    sphere: {radius: radius}
    fill: {min: [-bore, -bore / 2, -bore], max: [bore, bore / 2, bore]}
    count: count
