# Bait and switch: a seller earns the platform's trust, then stops delivering but keeps its
# listing. No fixed θ explains its rewards, so OptGTM's trigger fires.
kind: market
name: bait and switch
horizon: 10000
theta: [0.8, 0.6]
users: positive
noise: {sigma: 0.1}
learner: optgtm
sellers:
  - {name: steady, features: [0.3, 0.3]}
  - name: switcher
    features: [0.7, 0.7]
    strategy: fixed
    change: {round: 3001, features: [0, 0]}
