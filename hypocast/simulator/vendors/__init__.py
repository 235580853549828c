"""The vendors' side of the three wire formats, written apart from the clients that read them."""
