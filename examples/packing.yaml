# Heavy spheres start close together and pack in a box (Tasora and Anitescu 2011, section 6.2).
params:
  count: 220
  radius: 1.6
  mass: 10
  mu: 0.4
  side: 12.5 * radius
  fraction: 0.4  # of the starting region's volume that the spheres take up
  height: max(count * 4 / 3 * pi * radius^3 / (fraction * side^2), 3 * radius)
  time_step: 0.01 * sqrt(radius / 1.6)
  seed: 1
time_step: time_step
seed: seed
model: ccp
materials:
  rough: {friction: mu}
walls:
  - name: box
    container: {min: [0, 0, 0], max: [side, side, 1.5 * height]}
    material: rough
bodies:
  - name: sphere
    sphere: {radius: radius}
    mass: mass
    fill: {min: [0, 0, 0], max: [side, side, height]}
    count: count
    material: rough
