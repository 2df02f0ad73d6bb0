"""Every write to drafts, revisions and suggestions."""
