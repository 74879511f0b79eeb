"""The compiled inner loops. They allocate nothing: `workspace.py` says what their arrays hold."""
