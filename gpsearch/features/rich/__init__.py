"""Features beyond the papers', all read from one alignment of the hypothesis's words to the text's."""
