"""Every write to the queue and the rooms."""
