"""Short, readable inequalities that decide whether a text entails a hypothesis."""
