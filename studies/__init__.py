"""People and studies: accounts, roles, consent, qualifications, pay and background jobs."""
