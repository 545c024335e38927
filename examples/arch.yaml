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
  - name: block
    hull:
      points:
        - [c * inner, -depth / 2, -s * inner]
        - [c * inner, -depth / 2, s * inner]
        - [c * inner, depth / 2, -s * inner]
        - [c * inner, depth / 2, s * inner]
        - [c * outer, -depth / 2, -s * outer]
        - [c * outer, -depth / 2, s * outer]
        - [c * outer, depth / 2, -s * outer]
        - [c * outer, depth / 2, s * outer]
    orientation: [cos((2 * i + 1) * q), 0, -sin((2 * i + 1) * q), 0]
    repeat: {count: 36}
