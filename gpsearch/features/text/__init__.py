"""Raw text to sentences, tokens, quantities and tags."""
