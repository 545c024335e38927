# The built-in sediment scene, with the spheres of a start.csv that every engine is given.
params:
  count: 10000
  side: sqrt(0.04 * count / 1000)
time_step: 2.5e-3
model: ccp
materials:
  glass: {density: 2500, friction: 0.3}
walls:
  - name: box
    container: {min: [0, 0, 0], max: [side, side, 1]}
bodies:
  - {name: grain, file: start.csv}
