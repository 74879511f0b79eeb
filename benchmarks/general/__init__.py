"""How the two ready-made rules, `general` and `general-nli`, are evolved and measured."""
