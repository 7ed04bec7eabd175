"""Can the other side deceive this bandit learner, and by how much?"""
