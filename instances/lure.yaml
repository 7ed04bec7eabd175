# Low regret is no defence. A leader who baits for half the rounds and then switches leaves `follow`
# with the largest total reward, so EXP3 keeps playing it. swap-hedge does not.
# After Deng, Schneider and Sivan (2019).
name: lure
leader_actions: [bait, switch]
follower_actions: [stay, leave, follow]
leader_payoffs:   [[0.5, 0, 0], [0.5, 0, 1]]
follower_payoffs: [[0.55, 0, 0.5], [0, 1, 0.5]]
horizon: 200000
follower: {kind: exp3, gamma: 0.01}
