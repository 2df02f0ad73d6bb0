"""Every write to imports and releases."""
