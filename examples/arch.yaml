# A semicircular arch of 36 dry blocks, which falls if thinner than t/R = 0.1075 (Milankovitch).
params:
  ratio: 0.15  # t/R
  radius: 1  # R, to the centre line
  depth: 0.5 * radius
  density: 2000
  mu: 0.8
  time_step: 2e-3 * sqrt(radius)
  inner: radius * (1 - ratio / 2)
  outer: radius * (1 + ratio / 2)
  c: cos(pi / 72)  # of half a block's angle
  s: sin(pi / 72)
  q: pi / 144  # a quarter of it
time_step: time_step
model: coulomb
materials:
  stone: {density: density, friction: mu}
walls:
  - {name: floor, plane: {normal: [0, 0, 1]}}
bodies:
  # One block about the x axis, turned about the arch's centre into each place.
  - name: block1
    hull: &block
      points:
        - [c * inner, -depth / 2, -s * inner]
        - [c * inner, -depth / 2, s * inner]
        - [c * inner, depth / 2, -s * inner]
        - [c * inner, depth / 2, s * inner]
        - [c * outer, -depth / 2, -s * outer]
        - [c * outer, -depth / 2, s * outer]
        - [c * outer, depth / 2, -s * outer]
        - [c * outer, depth / 2, s * outer]
    orientation: [cos(q), 0, -sin(q), 0]
  - {name: block2, hull: *block, orientation: [cos(3 * q), 0, -sin(3 * q), 0]}
  - {name: block3, hull: *block, orientation: [cos(5 * q), 0, -sin(5 * q), 0]}
  - {name: block4, hull: *block, orientation: [cos(7 * q), 0, -sin(7 * q), 0]}
  - {name: block5, hull: *block, orientation: [cos(9 * q), 0, -sin(9 * q), 0]}
  - {name: block6, hull: *block, orientation: [cos(11 * q), 0, -sin(11 * q), 0]}
  - {name: block7, hull: *block, orientation: [cos(13 * q), 0, -sin(13 * q), 0]}
  - {name: block8, hull: *block, orientation: [cos(15 * q), 0, -sin(15 * q), 0]}
  - {name: block9, hull: *block, orientation: [cos(17 * q), 0, -sin(17 * q), 0]}
  - {name: block10, hull: *block, orientation: [cos(19 * q), 0, -sin(19 * q), 0]}
  - {name: block11, hull: *block, orientation: [cos(21 * q), 0, -sin(21 * q), 0]}
  - {name: block12, hull: *block, orientation: [cos(23 * q), 0, -sin(23 * q), 0]}
  - {name: block13, hull: *block, orientation: [cos(25 * q), 0, -sin(25 * q), 0]}
  - {name: block14, hull: *block, orientation: [cos(27 * q), 0, -sin(27 * q), 0]}
  - {name: block15, hull: *block, orientation: [cos(29 * q), 0, -sin(29 * q), 0]}
  - {name: block16, hull: *block, orientation: [cos(31 * q), 0, -sin(31 * q), 0]}
  - {name: block17, hull: *block, orientation: [cos(33 * q), 0, -sin(33 * q), 0]}
  - {name: block18, hull: *block, orientation: [cos(35 * q), 0, -sin(35 * q), 0]}
  - {name: block19, hull: *block, orientation: [cos(37 * q), 0, -sin(37 * q), 0]}
  - {name: block20, hull: *block, orientation: [cos(39 * q), 0, -sin(39 * q), 0]}
  - {name: block21, hull: *block, orientation: [cos(41 * q), 0, -sin(41 * q), 0]}
  - {name: block22, hull: *block, orientation: [cos(43 * q), 0, -sin(43 * q), 0]}
  - {name: block23, hull: *block, orientation: [cos(45 * q), 0, -sin(45 * q), 0]}
  - {name: block24, hull: *block, orientation: [cos(47 * q), 0, -sin(47 * q), 0]}
  - {name: block25, hull: *block, orientation: [cos(49 * q), 0, -sin(49 * q), 0]}
  - {name: block26, hull: *block, orientation: [cos(51 * q), 0, -sin(51 * q), 0]}
  - {name: block27, hull: *block, orientation: [cos(53 * q), 0, -sin(53 * q), 0]}
  - {name: block28, hull: *block, orientation: [cos(55 * q), 0, -sin(55 * q), 0]}
  - {name: block29, hull: *block, orientation: [cos(57 * q), 0, -sin(57 * q), 0]}
  - {name: block30, hull: *block, orientation: [cos(59 * q), 0, -sin(59 * q), 0]}
  - {name: block31, hull: *block, orientation: [cos(61 * q), 0, -sin(61 * q), 0]}
  - {name: block32, hull: *block, orientation: [cos(63 * q), 0, -sin(63 * q), 0]}
  - {name: block33, hull: *block, orientation: [cos(65 * q), 0, -sin(65 * q), 0]}
  - {name: block34, hull: *block, orientation: [cos(67 * q), 0, -sin(67 * q), 0]}
  - {name: block35, hull: *block, orientation: [cos(69 * q), 0, -sin(69 * q), 0]}
  - {name: block36, hull: *block, orientation: [cos(71 * q), 0, -sin(71 * q), 0]}
