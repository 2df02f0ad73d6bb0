"""Every write to reviews, evidence and standing."""
