"""The append-only store of all that cannot be recomputed: paid replies, coins, frozen choices."""
