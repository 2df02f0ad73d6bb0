"""Several models on one corpus: train, score, and write the tables and plots for a paper."""
