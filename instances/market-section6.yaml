# The sellers of Section 6 of "Strategic Linear Contextual Bandits", who learn what to list.
# Compare `--learner linucb`. `certify reproduce contextual` runs the whole experiment.
kind: market
name: section 6
horizon: 10000
theta: [1, 1, 0.8, 1, 1]
users: signed
noise: {sigma: 0.5}
learner: optgtm
radius: growing
epochs: 20
sellers:
  - {features: [0.1, -0.1, -0.1, -0.1, -0.1], strategy: gradient}
  - {features: [-0.1, 0.1, -0.1, -0.1, -0.1], strategy: gradient}
  - {features: [-0.1, -0.1, 0.1, -0.1, -0.1], strategy: gradient}
  - {features: [-0.1, -0.1, -0.1, 0.1, -0.1], strategy: gradient}
  - {features: [-0.1, -0.2, -0.3, 0.2, -0.2], strategy: gradient}
