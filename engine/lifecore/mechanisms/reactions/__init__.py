"""Diagrams in which something comes in and reacts: syntheses, eaters, conduits and the like.

1. `diagram` cuts generation 0 into ships, active objects and stationary parts.
2. `accounts` runs them, and records what recovers, what is used up and what is new. `outputs`
   finds the active outputs that must be taken away for that.
3. `steps` splits the account into separate reactions, and drops whatever takes no part.
4. `signals` finds the least unit of a reaction that can be used again.
5. `kinds` names each from its account, and `row` adds the figures.
"""
