"""This rule set's answers to the features beside a battle. No rule depends on them."""
