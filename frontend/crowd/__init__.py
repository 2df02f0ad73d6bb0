"""A paid study: entry, consent, qualification, pay and privacy."""
