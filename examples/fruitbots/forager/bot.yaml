# These values are poor on purpose. `ludus tune fruitbots examples/fruitbots/forager` finds better ones.
parameters:
  distance: { value: 0.2, min: 0, max: 3 }
  rarity: { value: -0.5, min: -1, max: 3 }
  caution: { value: 0.9, min: 0, max: 1 }
