"""Lists, whose items take the agent, modal and negation of the words that lead into them."""
