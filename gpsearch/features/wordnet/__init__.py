"""WordNet as arrays, and the compiler that makes them."""
