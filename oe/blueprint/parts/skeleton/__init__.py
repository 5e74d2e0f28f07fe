"""The kinds of part that add bones and joints to an animal: spines, limbs, heads, hands, wings and fins."""
