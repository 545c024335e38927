# Steel balls and smaller glass beads settle together in an upright tube.
params:
  balls: 20
  beads: 1000
  radius: 0.003  # of a bead
  ratio: 3       # of a ball's radius to a bead's
  bore: 4 * ratio * radius
  # Tall enough that the spheres fill a fifth of it.
  height: 2 * bore + 5 * 4 / 3 * radius^3 * (beads + balls * ratio^3) / bore^2
  seed: 1
time_step: 0.02 * sqrt(radius)
seed: seed
materials:
  glass: {density: 2500, friction: 0.3}
  steel: {density: 7800, friction: 0.5}
walls:
  - {name: floor, plane: {normal: [0, 0, 1]}, material: steel}
  - {name: tube, tube: {radius: bore}, material: steel}
bodies:
  - name: ball
    sphere: {radius: ratio * radius}
    fill: &column {min: [-bore, -bore, 0], max: [bore, bore, height]}
    count: balls
    material: steel
  - name: bead
    sphere: {radius: radius}
    fill: *column
    count: beads
    material: glass
