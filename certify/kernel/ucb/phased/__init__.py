"""The floor, the ceiling and the guarantee with noisy rewards or a history.

luck.py bounds each action's rewards, and forced.py turns that into the plays that must pass
before every index is down at a level. floor.py and ceiling.py rest on those two.
"""
