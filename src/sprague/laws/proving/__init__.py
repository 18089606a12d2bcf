"""From a rule and a claim to a proof, a counterexample, or a reason for neither."""
