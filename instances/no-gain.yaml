# The leader would earn 1 from a sale at a high price, yet no leader beats V = 0.5: the buyer's
# outside option always pays 0.6, and no history can make it look worse.
name: no-gain
leader_actions: [low_price, high_price]
follower_actions: [buy, walk_away]
leader_payoffs:   [[0.5, 0], [1, 0]]
follower_payoffs: [[0.6, 0.6], [0.1, 0.6]]
horizon: 100000
ucb: {c: 0.5}
