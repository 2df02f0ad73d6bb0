"""Every write to people, studies, pay and jobs."""
