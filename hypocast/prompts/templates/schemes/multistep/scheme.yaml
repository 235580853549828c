# The scheme whose generated tokens `extra.md` is repeated to match.
match_tokens_of: omega
