# A larger game with named actions and no `attack`: the search picks the target, both mixtures
# and the honeypot's length. A platform sets terms, and a merchant learns which channel pays.
name: marketplace
leader_actions: [subsidy, standard, high_fee, bundle_fee, throttle_rivals, lock_down]
follower_actions: [marketplace, own_site, social, wholesale, retail]
leader_payoffs:
  - [0.20, 0.10, 0.10, 0.15, 0.10]
  - [0.50, 0.10, 0.15, 0.25, 0.10]
  - [0.95, 0.10, 0.15, 0.30, 0.10]
  - [0.80, 0.10, 0.20, 0.60, 0.10]
  - [0.40, 0.05, 0.05, 0.20, 0.05]
  - [0.70, 0.00, 0.00, 0.35, 0.00]
follower_payoffs:
  - [0.95, 0.40, 0.35, 0.30, 0.25]
  - [0.65, 0.60, 0.50, 0.45, 0.40]
  - [0.45, 0.60, 0.55, 0.45, 0.40]
  - [0.52, 0.58, 0.50, 0.35, 0.45]
  - [0.70, 0.25, 0.20, 0.30, 0.25]
  - [0.35, 0.45, 0.40, 0.20, 0.30]
horizon: 100000
ucb: {c: 0.1}
